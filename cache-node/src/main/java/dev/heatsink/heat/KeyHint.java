package dev.heatsink.heat;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.heatsink.core.route.HashSlot;

/**
 * Points out a key to another node without naming it, for a key's name can be a secret: its slot,
 * above 32 bits of a hash that is the same everywhere. A false match only makes a copy early.
 */
public record KeyHint(long bits) {
  public KeyHint {
    if (bits >>> Integer.SIZE >= HashSlot.COUNT) {
      throw new IllegalArgumentException("a key's hint names no slot");
    }
  }

  public static KeyHint of(byte[] key) {
    long hash = Integer.toUnsignedLong(Hashing.komihash5_0().hashBytesToInt(key));
    return new KeyHint((long) HashSlot.of(key) << Integer.SIZE | hash);
  }

  public int slot() {
    return (int) (bits >>> Integer.SIZE);
  }
}
