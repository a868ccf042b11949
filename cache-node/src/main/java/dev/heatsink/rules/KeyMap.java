package dev.heatsink.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.origin.NamedOrigin;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules, laid out for finding a key without allocating. It is immutable. */
public final class KeyMap {
  /**
   * What holds for a run of keys.
   *
   * @param move the move that takes them, in any phase
   */
  public record Place(String origin, String group, @Nullable Move move) {
    public boolean isMoving() {
      return move != null && move.isUnderWay();
    }

    /** Returns whether the keys are in the default origin, and are staying there. */
    public boolean isAtHome() {
      return origin.equals(NamedOrigin.DEFAULT) && !isMoving();
    }
  }

  private static final Place HOME = new Place(NamedOrigin.DEFAULT, "", null);

  /** The SDK names a value's lease by its key, this mark and four letters. They stay together. */
  private static final byte[] LEASE_MARK = "\u00fflease:".getBytes(ISO_8859_1);

  private static final int LEASE_SUFFIX = LEASE_MARK.length + 4;

  /** Stands for the rules while none have ever been made. */
  public static final KeyMap NONE = new KeyMap(Rules.NONE);

  private final Rules rules;
  private final List<String> boundaries;
  private final byte[][] starts;
  private final Place[] places;
  private final Set<String> origins = new LinkedHashSet<>(List.of(NamedOrigin.DEFAULT));
  private final boolean allAtHome;

  public KeyMap(Rules rules) {
    this.rules = rules;
    Stream<String> ends =
        rules.rules().stream().flatMap(rule -> Stream.of(rule.keys().from(), rule.keys().until()));
    boundaries = Stream.concat(Stream.of(""), ends).distinct().sorted().toList();
    starts = boundaries.stream().map(start -> start.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    places = IntStream.range(0, starts.length).mapToObj(this::placeOfRun).toArray(Place[]::new);
    Stream.of(places).forEach(place -> origins.add(place.origin));
    allAtHome = Stream.of(places).allMatch(Place::isAtHome);
  }

  public Rules rules() {
    return rules;
  }

  /** Returns the origins that are in charge of any keys, the default one first. */
  public Set<String> origins() {
    return origins;
  }

  public boolean isAllAtHome() {
    return allAtHome;
  }

  /** Returns each run's group, or none, by its first key; or nothing if no key has a group. */
  public Map<String, String> groups() {
    Map<String, String> groups = new TreeMap<>();
    IntStream.range(0, places.length)
        .forEach(run -> groups.put(boundaries.get(run), places[run].group));
    return groups.values().stream().allMatch(String::isEmpty) ? Map.of() : groups;
  }

  public Place find(Command command, int key) {
    return find(command.data(), command.from(key), command.to(key));
  }

  public Place find(Key key) {
    return find(key.bytes(), 0, key.length());
  }

  /** Takes a key with one char for each byte. The node's own keys never move. */
  public Place find(String key) {
    return key.startsWith(Housekeeping.RESERVED)
        ? HOME
        : find(key.getBytes(ISO_8859_1), 0, key.length());
  }

  /** Returns what tells the keys that a move takes. */
  public Predicate<String> keysOf(Move move) {
    return key -> {
      Move taker = find(key).move;
      return taker != null && taker.id().equals(move.id());
    };
  }

  private Place find(byte[] data, int from, int to) {
    int mark = to - LEASE_SUFFIX;
    boolean lease =
        mark >= from
            && Arrays.equals(
                data, mark, mark + LEASE_MARK.length, LEASE_MARK, 0, LEASE_MARK.length);
    int end = lease ? mark : to;
    int low = 0;
    int high = starts.length - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (Arrays.compareUnsigned(starts[middle], 0, starts[middle].length, data, from, end) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return places[low];
  }

  private Place placeOfRun(int index) {
    if (boundaries.size() == 1) {
      return HOME;
    }
    String next = index + 1 < boundaries.size() ? boundaries.get(index + 1) : "";
    Span run = new Span(boundaries.get(index), next);
    Rule placing = rules.narrowest(run, Rule::origin);
    Rule grouping = rules.narrowest(run, Rule::group);
    Move move =
        rules.moves().stream()
            .filter(one -> one.keys().contains(run))
            .filter(one -> placing == null || placing.keys().contains(one.keys()))
            .findAny()
            .orElse(null);
    return new Place(rules.originOf(run), grouping == null ? "" : grouping.group(), move);
  }
}
