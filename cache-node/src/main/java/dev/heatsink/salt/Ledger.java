package dev.heatsink.salt;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * A salt's record, and its sub-keys as read after it. All are hashes.
 *
 * <p>A sub-key has a {@link #STATE}, a running total for each field of the key, and a count of the
 * batches that it has taken. The record has a {@link #VERSION}, and for each of those numbers the
 * value that has been applied to the key. A sub-key that is missing has been lost by the origin, or
 * deleted after a fold; either way it has nothing more to apply.
 */
record Ledger(Salt salt, Map<String, String> record, List<Map<String, String>> subKeys) {
  static final String SALT = "salt";
  static final String VERSION = "version";
  static final String STATE = "state";
  static final String NEW = "new";
  static final String OPEN = "open";
  static final String CLOSED = "closed";
  static final String BATCHES = "batches";
  static final String TOTAL = "+";

  /** Every settle reads all totals, so a salt that has gathered more makes way for a new one. */
  private static final int MOST_TOTALS = 2000;

  private static final long MOST_TOTAL = Long.MAX_VALUE / 4;

  /**
   * Returns a write that changes nothing. A full origin lets a script go on once it has written,
   * and a key that cannot be folded could not be deleted to make room.
   */
  static List<String> pastMemoryLimit(String hash) {
    return List.of("HDEL", hash, "");
  }

  String version() {
    return record.getOrDefault(VERSION, "");
  }

  long batches() {
    return subKeys.stream().mapToLong(subKey -> number(subKey, BATCHES)).sum();
  }

  /** Returns whether a record, read later, has applied all that these sub-keys showed. */
  boolean isCoveredBy(Map<String, String> later) {
    return IntStream.range(0, subKeys.size())
        .allMatch(way -> number(later, way + BATCHES) >= number(subKeys.get(way), BATCHES));
  }

  /** Returns whether the record has all that the sub-keys show, so that nothing is to be done. */
  boolean isApplied() {
    return IntStream.range(0, subKeys.size()).allMatch(this::isApplied);
  }

  /** Returns whether a failover has set a sub-key back, so that its batches prove nothing. */
  boolean isSetBack() {
    return IntStream.range(0, subKeys.size())
        .anyMatch(way ->
            !subKeys.get(way).isEmpty()
                && number(subKeys.get(way), BATCHES) < number(record, way + BATCHES));
  }

  boolean areAll(String state) {
    return subKeys.stream().allMatch(subKey -> state.equals(subKey.get(STATE)));
  }

  /** Returns whether a fold is due, or has been begun. */
  boolean isSpent() {
    return subKeys.stream().anyMatch(subKey -> subKey.getOrDefault(STATE, CLOSED).equals(CLOSED))
        || isSetBack()
        || record.size() > MOST_TOTALS
        || record.keySet().stream()
            .anyMatch(name ->
                name.matches("(?s)\\d+\\+.*") && Math.abs(number(record, name)) > MOST_TOTAL);
  }

  /**
   * Returns the commands that bring the key up to date. Scripts do not roll back, so the record is
   * right wherever they stop, and the counts of batches come last.
   *
   * @param dropping whether an add that the key refuses counts as applied
   */
  List<List<String>> settlement(boolean dropping) {
    List<List<String>> commands = new ArrayList<>();
    commands.add(pastMemoryLimit(salt.record()));
    commands.add(note(VERSION, nextVersion()));
    for (int way = 0; way < subKeys.size(); way++) {
      for (Map.Entry<String, String> total : subKeys.get(way).entrySet()) {
        String name = total.getKey();
        long news =
            name.startsWith(TOTAL)
                ? Long.parseLong(total.getValue()) - number(record, way + name)
                : 0;
        if (news != 0 || (name.startsWith(TOTAL) && !record.containsKey(way + name))) {
          List<String> add =
              salt.kind().add(salt.key(), name.substring(TOTAL.length()), Long.toString(news));
          List<String> note = note(way + name, total.getValue());
          commands.addAll(dropping ? List.of(note, add) : List.of(add, note));
        }
      }
    }
    for (int way = 0; way < subKeys.size(); way++) {
      String batches = subKeys.get(way).get(BATCHES);
      if (batches != null && !batches.equals(record.get(way + BATCHES))) {
        commands.add(note(way + BATCHES, batches));
      }
    }
    return commands;
  }

  private boolean isApplied(int way) {
    return subKeys.get(way).entrySet().stream()
        .filter(field -> field.getKey().startsWith(TOTAL) || field.getKey().equals(BATCHES))
        .allMatch(field -> field.getValue().equals(record.get(way + field.getKey())));
  }

  /** A count alone would come round again, with other totals, after a failover has set it back. */
  private String nextVersion() {
    long count = Long.parseLong(version().split("\\.", -1)[1]);
    return Long.toHexString(ThreadLocalRandom.current().nextLong()) + "." + (count + 1);
  }

  private List<String> note(String name, String value) {
    return List.of("HSET", salt.record(), name, value);
  }

  private static long number(Map<String, String> hash, String name) {
    return Long.parseLong(hash.getOrDefault(name, "0"));
  }
}
