package dev.heatsink.tier;

import dev.heatsink.core.link.Address;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.tier.placement.SlotTable;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a tier's directory says. Immutable.
 *
 * @param leader the id of the member that holds the balancer's lease
 * @param members sorted by id; a newcomer is here before it is in the table
 * @param handOff hot keys in the slots that this table moved
 */
record Edition(String leader, List<Listing> members, SlotTable table, List<KeyHint> handOff) {
  static final Edition NONE = new Edition("", List.of(), SlotTable.EMPTY, List.of());

  Edition {
    members = members.stream().sorted(Comparator.comparing(Listing::id)).toList();
  }

  @Nullable Listing find(String id) {
    return members.stream().filter(member -> member.id().equals(id)).findAny().orElse(null);
  }

  boolean lists(Listing member) {
    return members.stream().anyMatch(member::matches);
  }

  List<String> ids() {
    return members.stream().map(Listing::id).toList();
  }

  /** Adds a member, or replaces the one with its id. */
  Edition with(Listing member) {
    Stream<Listing> others = members.stream().filter(other -> !other.id().equals(member.id()));
    return new Edition(leader, Stream.concat(others, Stream.of(member)).toList(), table, handOff);
  }

  /** Removes members. Their slots need a new table before this can be published. */
  Edition without(Collection<String> ids) {
    List<Listing> rest = members.stream().filter(member -> !ids.contains(member.id())).toList();
    return new Edition(leader, rest, table, handOff);
  }

  Edition ledBy(String id) {
    return new Edition(id, members, table, handOff);
  }

  String encode() {
    return new JsonObject()
        .put("leader", leader)
        .put("members", new JsonArray(members.stream().map(Edition::encode).toList()))
        .put("table", table.encode())
        .put("handOff", new JsonArray(handOff.stream().map(KeyHint::bits).toList()))
        .encode();
  }

  private static JsonObject encode(Listing member) {
    Address admin = member.admin();
    return new JsonObject()
        .put("id", member.id())
        .put("run", member.run())
        .put("host", member.host())
        .put("port", member.port())
        .put("clusterPort", member.clusterPort())
        .put("zone", member.zone())
        .put("weight", member.weight())
        .put("draining", member.draining())
        .put("admin", admin == null ? null : admin.toString());
  }

  /** Returns what {@link #encode} wrote, or null for anything but a whole, consistent edition. */
  static @Nullable Edition decode(String text) {
    try {
      JsonObject json = new JsonObject(text);
      Edition edition =
          new Edition(
              Objects.requireNonNull(json.getString("leader")),
              json.getJsonArray("members").stream().map(m -> decode((JsonObject) m)).toList(),
              SlotTable.decode(json.getBinary("table")),
              json.getJsonArray("handOff").stream()
                  .map(bits -> new KeyHint(((Number) bits).longValue()))
                  .toList());
      return edition.isConsistent() ? edition : null;
    } catch (RuntimeException damaged) { // not JSON, or a field is missing, mistyped or invalid
      return null;
    }
  }

  private static Listing decode(JsonObject member) {
    String admin = member.getString("admin");
    return new Listing(
        member.getString("id"),
        member.getString("run"),
        member.getString("host"),
        member.getInteger("port"),
        member.getInteger("clusterPort"),
        member.getString("zone"),
        member.getInteger("weight"),
        member.getBoolean("draining"),
        admin == null ? null : Address.parse(admin, ""));
  }

  private boolean isConsistent() {
    Set<String> ids = Set.copyOf(ids());
    return ids.size() == members.size()
        && ids.contains(leader)
        && !table.isEmpty()
        && ids.containsAll(table.members());
  }
}
