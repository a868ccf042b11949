package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.testkit.RawClient;
import java.util.List;

/** An encoded request and the reply it must get. In all strings one char stands for one byte. */
public final class Exchange {
  private static final byte[] OK = "+OK\r\n".getBytes(ISO_8859_1);
  private static final byte[] ANY_HIGHER_COUNT = {};

  final byte[] request;
  final byte[] reply;

  private Exchange(List<String> command, byte[] reply) {
    this.request = RawClient.encode(command).getBytes(ISO_8859_1);
    this.reply = reply;
  }

  public static Exchange of(List<String> command, String reply) {
    return new Exchange(command, reply.getBytes(ISO_8859_1));
  }

  public static Exchange get(String key, String value) {
    return of(List.of("GET", key), RawClient.bulk(value));
  }

  public static Exchange set(String key, String value) {
    return new Exchange(List.of("SET", key, value), OK);
  }

  /** An INCR that races with others: its reply must exceed the last one on its connection. */
  static Exchange racingIncrement(String key) {
    return new Exchange(List.of("INCR", key), ANY_HIGHER_COUNT);
  }

  /** Returns {@code size} bytes that spell out which key, and which version of it, they are. */
  public static String value(String key, long version, int size) {
    String stamp = version + "@" + key + ";";
    return stamp.repeat(size / stamp.length() + 1).substring(0, size);
  }

  boolean isRacingIncrement() {
    return reply.length == 0;
  }
}
