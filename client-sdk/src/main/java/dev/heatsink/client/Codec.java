package dev.heatsink.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Function;

/**
 * Turns a cache's values into bytes and back. It must be thread-safe, and never runs on the
 * client's event loop. What it throws goes to the caller.
 */
public interface Codec<V> {
  /** Returns the bytes to store. */
  byte[] encode(V value);

  /** Returns the value. It may keep the array. */
  V decode(byte[] bytes);

  /**
   * Returns whether nobody can change a decoded value, so that callers may share it and a hit in
   * the near cache allocates nothing. By default it is false, and each hit decodes anew.
   */
  default boolean isImmutable() {
    return false;
  }

  /** Returns this codec with your word that its values are never changed. */
  default Codec<V> immutable() {
    return new FunctionCodec<>(this::encode, this::decode, true);
  }

  /** Makes a codec of two functions. */
  static <V> Codec<V> of(Function<V, byte[]> encode, Function<byte[], V> decode) {
    return new FunctionCodec<>(encode, decode, false);
  }

  /** Stores arrays as they are. Each caller gets a copy. */
  static Codec<byte[]> bytes() {
    return of(Function.identity(), Function.identity());
  }

  /** Stores strings in UTF-8. */
  static Codec<String> string() {
    return new FunctionCodec<>(
        text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8), true);
  }

  /**
   * Stores JSON, by Jackson. Unknown properties are ignored, so that versions of an application can
   * share a cache. Strings, numbers, enums, UUIDs, {@code java.time} values and records of such
   * count as immutable. For a generic type or a mapper of your own, use {@link #of}.
   */
  static <V> Codec<V> json(Class<V> type) {
    return new JsonCodec<>(type);
  }
}
