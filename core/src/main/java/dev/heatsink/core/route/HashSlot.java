package dev.heatsink.core.route;

import dev.heatsink.core.resp.Command;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.codec.CRC16;
import java.nio.charset.StandardCharsets;

/**
 * Redis Cluster's partitions, which are also the ring's. Unlike Lettuce, it needs no key's copy.
 */
public final class HashSlot {
  public static final int COUNT = SlotHash.SLOT_COUNT;

  /** The least number that hashes to each slot, worked out on first use. */
  private static final class Tags {
    static final int[] BY_SLOT = new int[COUNT];

    static {
      for (int tag = 1, missing = COUNT; missing > 0; tag++) {
        int slot = of(Integer.toString(tag));
        if (BY_SLOT[slot] == 0) {
          BY_SLOT[slot] = tag;
          missing--;
        }
      }
    }
  }

  private HashSlot() {}

  public static int of(byte[] key) {
    return of(key, 0, key.length);
  }

  /** Returns the slot of a key with one byte for each char. */
  public static int of(String key) {
    return of(key.getBytes(StandardCharsets.ISO_8859_1));
  }

  public static int of(Command command, int argument) {
    return of(command.data(), command.from(argument), command.to(argument));
  }

  /** Returns a hash tag, braces included, that puts a key in {@code slot}. */
  public static String tagFor(int slot) {
    return "{" + Tags.BY_SLOT[slot] + "}";
  }

  private static int of(byte[] data, int from, int to) {
    int open = find(data, from, to, '{');
    int close = find(data, open, to, '}');
    boolean tagged = close < to && close > open + 1;
    int start = tagged ? open + 1 : from;
    return CRC16.crc16(data, start, (tagged ? close : to) - start) % COUNT;
  }

  private static int find(byte[] data, int from, int to, char wanted) {
    int at = from;
    while (at < to && data[at] != wanted) {
      at++;
    }
    return at;
  }
}
