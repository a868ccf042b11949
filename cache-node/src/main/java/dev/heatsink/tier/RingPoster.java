package dev.heatsink.tier;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.tier.placement.LoadReport;
import dev.heatsink.tier.placement.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Encodes the ring for the SDK, once a round. The admin loop owns it.
 *
 * <pre>
 * ring    [version, [member...], table, [group...]]
 * member  [id, run, host, port, draining (0 or 1), load in thousandths (-1 if unknown)]
 * table   [[id...], owners, [[slot, index...]...]], or [] if the client has it or there is none
 * owners  for each slot an index into the ids, in two bytes, the high one first
 * group   [first key, [member...]]: the other tier that should serve the keys up to the next group's
 * </pre>
 */
public final class RingPoster {
  private static final Reply NO_TABLE = Reply.array(List.of());

  private final Tier tier;
  private final List<RingBoard> boards;
  private final Housekeeping origin;
  private final Map<String, Long> loads = new HashMap<>();
  private SlotTable table = SlotTable.EMPTY;
  private Reply encodedTable = NO_TABLE;
  private boolean readingLoads;
  private List<Census.Entry> census = List.of();
  private CompletableFuture<?> counting = CompletableFuture.completedFuture(true);

  public RingPoster(Tier tier, List<RingBoard> boards, Housekeeping origin) {
    this.tier = tier;
    this.boards = boards;
    this.origin = origin;
  }

  /** Shows the tier as it is now on every board, with the rules' groups by their first keys. */
  public void post(Map<String, String> groups) {
    if (!tier.table().equals(table)) {
      table = tier.table();
      encodedTable = table.isEmpty() ? NO_TABLE : encode(table);
    }
    boolean asked = false;
    for (RingBoard board : boards) {
      asked |= board.takeAsked();
    }
    refreshLoads(asked);
    if (asked && !groups.isEmpty() && counting.isDone()) {
      counting = Census.take(origin).thenAccept(entries -> census = entries);
    }
    Reply runs = Reply.array(groups.entrySet().stream().map(this::encode).toList());
    Reply version = Reply.number(tier.version());
    Reply members = Reply.array(tier.members().stream().map(this::encode).toList());
    RingBoard.Notice notice =
        new RingBoard.Notice(
            Reply.bulk(tier.self().run()),
            tier.version(),
            Reply.array(List.of(version, members, NO_TABLE, runs)),
            Reply.array(List.of(version, members, encodedTable, runs)));
    boards.forEach(board -> board.post(notice));
  }

  // Loads cost the origin a read of every report, and clients need them only for spread slots.
  @SuppressWarnings("FutureReturnValueIgnored") // it never fails
  private void refreshLoads(boolean asked) {
    if (table.spread().isEmpty()) {
      loads.clear();
    } else if (asked && !readingLoads) {
      readingLoads = true;
      tier.statusWithLoads().thenAccept(this::takeLoads);
    }
  }

  private void takeLoads(RingStatus status) {
    readingLoads = false;
    loads.clear();
    for (RingStatus.Row row : status.nodes()) {
      LoadReport report = row.load();
      if (report != null) {
        loads.put(row.member().id(), Math.round(1000 * report.load()));
      }
    }
  }

  private Reply encode(Map.Entry<String, String> run) {
    String own = tier.name();
    List<Reply> members =
        census.stream()
            .filter(entry -> entry.tier().equals(run.getValue()) && !entry.tier().equals(own))
            .map(entry -> encode(entry.member()))
            .toList();
    return Reply.array(List.of(Reply.bulk(run.getKey()), Reply.array(members)));
  }

  private Reply encode(Listing member) {
    return Reply.array(
        List.of(
            Reply.bulk(member.id()),
            Reply.bulk(member.run()),
            Reply.bulk(member.host()),
            Reply.number(member.port()),
            Reply.number(member.draining() ? 1 : 0),
            Reply.number(loads.getOrDefault(member.id(), -1L))));
  }

  private static Reply encode(SlotTable table) {
    List<String> ids = table.members();
    Map<String, Integer> indexes = new HashMap<>();
    ids.forEach(id -> indexes.put(id, indexes.size()));
    StringBuilder owners = new StringBuilder(2 * HashSlot.COUNT);
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      int index = indexes.getOrDefault(table.owner(slot), 0);
      owners.append((char) (index >> 8)).append((char) (index & 0xff));
    }
    List<Reply> spread = new ArrayList<>();
    for (Map.Entry<Integer, List<String>> slot : table.spread().entrySet()) {
      List<Reply> row = new ArrayList<>(List.of(Reply.number(slot.getKey())));
      slot.getValue().forEach(id -> row.add(Reply.number(ids.indexOf(id))));
      spread.add(Reply.array(row));
    }
    return Reply.array(
        List.of(
            Reply.array(ids.stream().map(Reply::bulk).toList()),
            Reply.bulk(owners.toString()),
            Reply.array(spread)));
  }
}
