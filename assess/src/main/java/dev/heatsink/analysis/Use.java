package dev.heatsink.analysis;

import static dev.heatsink.heat.Heat.MAX_LISTED_KEY_BYTES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;

/**
 * One key in one command.
 *
 * @param name the key's first bytes, as many as a node lists
 * @param hash of the whole key, and the same in every run
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and a copy for each use would be dear
record Use(byte[] name, long hash, int slot, boolean writes) {
  static final Hasher64 HASHER = Hashing.komihash5_0();

  static Use of(String key, boolean writes) {
    byte[] bytes = key.getBytes(ISO_8859_1);
    byte[] name =
        bytes.length > MAX_LISTED_KEY_BYTES ? Arrays.copyOf(bytes, MAX_LISTED_KEY_BYTES) : bytes;
    return new Use(name, HASHER.hashBytesToLong(bytes), HashSlot.of(bytes), writes);
  }
}
