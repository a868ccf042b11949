package dev.heatsink.salt;

import static dev.heatsink.origin.Housekeeping.RESERVED;

import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One salting of one key, from its split to its fold. Strings have one char for each byte.
 *
 * @param generation tells it from every other
 * @param slots where its sub-keys are
 * @param manual whether an operator asked for it, so that it may outlast the heat
 */
public record Salt(String key, Kind kind, String generation, List<Integer> slots, boolean manual) {
  static final String FORMAT = "1";

  /** Returns the name of the record, which all salts of a key use in turn. */
  static String recordOf(String key) {
    return RESERVED + HashSlot.tagFor(HashSlot.of(key)) + ":" + key + "#salt";
  }

  /** Reads {@link #describe}. */
  static Salt parse(String description) {
    String[] parts = description.split(" ", 6);
    if (!parts[0].equals(FORMAT)) {
      throw new SaltException("its salt has a newer format than this node knows");
    }
    try {
      List<Integer> slots = Arrays.stream(parts[3].split(",", -1)).map(Integer::valueOf).toList();
      slots.forEach(slot -> Objects.checkIndex(slot, HashSlot.COUNT));
      return new Salt(parts[5], Kind.valueOf(parts[1]), parts[2], slots, parts[4].equals("manual"));
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      throw new SaltException("its salt is damaged");
    }
  }

  /** Returns the key in a description. Every format ends with it, after five words. */
  static String keyIn(String description) {
    String[] parts = description.split(" ", 6);
    return parts[parts.length - 1];
  }

  String describe() {
    String places = slots.stream().map(String::valueOf).collect(Collectors.joining(","));
    return String.join(
        " ", FORMAT, kind.name(), generation, places, manual ? "manual" : "auto", key);
  }

  public int ways() {
    return slots.size();
  }

  String record() {
    return recordOf(key);
  }

  String subKey(int way) {
    return RESERVED + HashSlot.tagFor(slots.get(way)) + ":" + key + "#" + generation + "." + way;
  }

  List<String> subKeys() {
    return IntStream.range(0, ways()).mapToObj(this::subKey).toList();
  }
}
