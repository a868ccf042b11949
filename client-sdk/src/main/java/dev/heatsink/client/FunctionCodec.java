package dev.heatsink.client;

import java.util.function.Function;

/** A codec made of two functions. */
record FunctionCodec<V>(
    Function<V, byte[]> encoder, Function<byte[], V> decoder, boolean isImmutable)
    implements Codec<V> {
  @Override
  public byte[] encode(V value) {
    return encoder.apply(value);
  }

  @Override
  public V decode(byte[] bytes) {
    return decoder.apply(bytes);
  }
}
