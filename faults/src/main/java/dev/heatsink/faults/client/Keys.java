package dev.heatsink.faults.client;

import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Cell.Kind;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cells of one round. No other round uses them, so a write that runs late disturbs none. */
public final class Keys {
  /** The bound of the stale cells, on the nodes and in the SDK. */
  public static final Duration STALENESS = Duration.ofMillis(100);

  static final int GROUPS = 4;
  private static final int FIELDS = 16;
  private static final long FIELD_NANOS = Duration.ofMillis(700).toNanos();

  /**
   * The cells of one slot.
   *
   * @param quiet are mostly read, so that nodes copy them
   * @param busy are mostly written, so that nodes combine the writes
   * @param expiring is written only by the harness, with a TTL
   */
  public record Group(List<Cell> quiet, List<Cell> busy, Cell expiring) {}

  private final List<Group> groups;
  private final List<List<Cell>> totals;

  public Keys(int round) {
    groups = IntStream.range(0, GROUPS).mapToObj(i -> group(round + "." + i)).toList();
    totals =
        List.of(
            List.of(Cell.of(Kind.SUM, round + ".s", "", "")),
            fields(Kind.HASH, round + ".h"),
            fields(Kind.BOARD, round + ".b"));
  }

  public List<Group> groups() {
    return groups;
  }

  /** Returns the keys that may be salted. */
  public List<String> totalKeys() {
    return totals.stream().map(cells -> cells.getFirst().key()).toList();
  }

  public List<Cell> cells() {
    Stream<List<Cell>> grouped =
        groups.stream().flatMap(one -> Stream.of(one.quiet, one.busy, List.of(one.expiring)));
    return Stream.concat(grouped, totals.stream()).flatMap(List::stream).toList();
  }

  /**
   * Returns a total's cell that is in use now, or was some turns ago. Fields take turns, so that an
   * add with an unknown outcome leaves the others' values exactly known.
   */
  Cell total(int which, int turnsAgo) {
    List<Cell> cells = totals.get(which % totals.size());
    return cells.get(Math.floorMod(System.nanoTime() / FIELD_NANOS - turnsAgo, cells.size()));
  }

  private static Group group(String tag) {
    return new Group(
        List.of(
            Cell.of(Kind.REGISTER, tag, "data", ""),
            Cell.of(Kind.REGISTER, tag, "flag", ""),
            Cell.of(Kind.COUNTER, tag, "quiet", ""),
            Cell.of(Kind.STALE, tag, "quiet", "")),
        List.of(
            Cell.of(Kind.REGISTER, tag, "busy", ""),
            Cell.of(Kind.COUNTER, tag, "busy", ""),
            Cell.of(Kind.STALE, tag, "busy", "")),
        Cell.of(Kind.REGISTER, tag, "expiring", ""));
  }

  private static List<Cell> fields(Kind kind, String tag) {
    return IntStream.range(0, FIELDS).mapToObj(i -> Cell.of(kind, tag, "", "f" + i)).toList();
  }
}
