package dev.heatsink.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.core.route.HashSlot;
import io.lettuce.core.codec.CRC16;

/**
 * Names the key of a value's lease: the value's own key, a mark, and four letters that bring it
 * back to the same slot. So it matches the same ACL prefix, and works for any key, braces or not.
 */
final class LeaseKey {
  /** No text has this first byte in UTF-8, so no user's key can be taken for a lease. */
  static final String MARK = "\u00fflease:";

  private static final int LETTERS = 4;
  private static final String ZEROS = "\0".repeat(LETTERS);

  /** For each slot, letters whose own checksum falls on it. */
  private static final int[] ENDINGS = endings();

  private LeaseKey() {}

  static String of(String key) {
    String start = key + MARK;
    // The checksum is linear: crc(start + letters) = crc(start + zeros) ^ crc(letters). With a hash
    // tag, the two slots here are equal, and any letters will do.
    int missing = HashSlot.of(key) ^ HashSlot.of(start + ZEROS);
    return start + new String(letters(ENDINGS[missing]), US_ASCII);
  }

  private static int[] endings() {
    int[] endings = new int[HashSlot.COUNT];
    int found = 0;
    for (int number = 1; found < endings.length; number++) {
      int slot = CRC16.crc16(letters(number)) % HashSlot.COUNT;
      if (endings[slot] == 0) {
        endings[slot] = number;
        found++;
      }
    }
    return endings;
  }

  private static byte[] letters(int number) {
    byte[] letters = new byte[LETTERS];
    int rest = number;
    for (int i = 0; i < LETTERS; i++) {
      letters[i] = (byte) ('a' + rest % 26);
      rest /= 26;
    }
    return letters;
  }
}
