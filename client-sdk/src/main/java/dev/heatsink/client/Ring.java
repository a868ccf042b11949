package dev.heatsink.client;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node's reply to {@code HEATSINK RING}.
 *
 * @param version 0 if that node has never seen the directory
 * @param table null if the client said that it has this version
 * @param groups by the first of a run of keys, the nodes that should serve it instead, if any
 */
record Ring(
    long version, List<Member> members, @Nullable Table table, Map<String, List<Member>> groups) {
  static final Ring NONE = new Ring(0, List.of(), null, Map.of());

  /** A node, whose load is in thousandths of an event loop, or negative if unknown. */
  record Member(String id, String run, Address address, boolean draining, long load) {}

  /** Has two chars for each slot in {@code owners}, which make an index into {@code ids}. */
  record Table(List<String> ids, String owners, Map<Integer, List<String>> spread) {
    String owner(int slot) {
      return ids.get((owners.charAt(2 * slot) << 8) | owners.charAt(2 * slot + 1));
    }
  }

  static Ring parse(Reply reply) {
    List<Reply> parts = reply.elements();
    List<Reply> table = parts.get(2).elements();
    return new Ring(
        parts.get(0).integer(),
        members(parts.get(1)),
        table.isEmpty() ? null : table(table),
        parts.stream()
            .skip(3)
            .limit(1)
            .flatMap(runs -> runs.elements().stream())
            .map(Reply::elements)
            .collect(Collectors.toMap(run -> run.get(0).text(), run -> members(run.get(1)))));
  }

  boolean lists(@Nullable String run) {
    return members.stream().anyMatch(member -> member.run.equals(run));
  }

  boolean drains(@Nullable String run) {
    return members.stream().anyMatch(member -> member.draining && member.run.equals(run));
  }

  private static List<Member> members(Reply list) {
    return list.elements().stream().map(member -> member(member.elements())).toList();
  }

  private static Member member(List<Reply> fields) {
    return new Member(
        fields.get(0).text(),
        fields.get(1).text(),
        new Address(fields.get(2).text(), (int) fields.get(3).integer()),
        fields.get(4).integer() == 1,
        fields.get(5).integer());
  }

  private static Table table(List<Reply> fields) {
    List<String> ids = fields.get(0).elements().stream().map(Reply::text).toList();
    Map<Integer, List<String>> spread = new HashMap<>();
    for (Reply slot : fields.get(2).elements()) {
      List<Reply> row = slot.elements();
      spread.put(
          (int) row.get(0).integer(),
          row.stream().skip(1).map(index -> ids.get((int) index.integer())).toList());
    }
    return new Table(ids, fields.get(1).text(), spread);
  }
}
