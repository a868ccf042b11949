package dev.heatsink.client;

import dev.heatsink.core.resp.Reply;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key's encoded value, or its absence. Immutable, so many callers may share it. */
final class Value {
  static final Value ABSENT = new Value(null);

  private final byte @Nullable [] bytes;

  private Value(byte @Nullable [] bytes) {
    this.bytes = bytes;
  }

  static Value of(Reply reply) {
    return reply.isNil() ? ABSENT : new Value(reply.bytes());
  }

  static <V> Value encode(Codec<V> codec, @Nullable V value) {
    return value == null ? ABSENT : new Value(codec.encode(value).clone());
  }

  boolean isAbsent() {
    return bytes == null;
  }

  int size() {
    return bytes == null ? 0 : bytes.length;
  }

  boolean isSameAs(Value other) {
    return Arrays.equals(bytes, other.bytes);
  }

  /** Gives the codec a copy, which it may keep or change. */
  <V> @Nullable V decode(Codec<V> codec) {
    return bytes == null ? null : codec.decode(bytes.clone());
  }

  String onWire() {
    return bytes == null ? "" : Wire.of(bytes);
  }
}
