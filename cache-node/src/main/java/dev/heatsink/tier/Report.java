package dev.heatsink.tier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.heat.KeyHint;
import dev.heatsink.tier.placement.LoadReport;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a member tells the leader: its load, and the keys that are hot in its slots. */
record Report(LoadReport load, List<KeyHint> hotKeys) {
  static final int MAX_HOT_KEYS = 128;

  /** Returns the number of hot keys, the keys and then the load, with one char for each byte. */
  String encode() {
    byte[] rest = load.encode();
    ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES * hotKeys.size() + rest.length);
    out.put((byte) hotKeys.size());
    hotKeys.forEach(key -> out.putLong(key.bits()));
    return new String(out.put(rest).array(), ISO_8859_1);
  }

  /** Returns null for a report that is absent or damaged; the member's next will replace it. */
  static @Nullable Report decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      int count = Byte.toUnsignedInt(in.get());
      List<KeyHint> keys = Stream.generate(() -> new KeyHint(in.getLong())).limit(count).toList();
      byte[] rest = new byte[in.remaining()];
      in.get(rest);
      return new Report(LoadReport.decode(rest), keys);
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return null;
    }
  }
}
