package dev.heatsink.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An encoded request and the reply it must get. In all strings one char stands for one byte. */
public final class Exchange {
  /** How a reply is checked. */
  enum Check {
    /** It has exactly the expected bytes. */
    BYTES,
    /** It is a number that is not negative. */
    COUNT,
    /** It is above zero, and is tallied, to be compared with what the origin holds. */
    INCREMENT,
    /** It is tallied too, and exceeds the last such reply on its connection. */
    RISING
  }

  private static final byte[] OK = "+OK\r\n".getBytes(ISO_8859_1);
  private static final byte[] UNKNOWN = {};

  final byte[] request;
  final byte[] reply;
  final Check check;

  private Exchange(String request, byte[] reply, Check check) {
    this.request = request.getBytes(ISO_8859_1);
    this.reply = reply;
    this.check = check;
  }

  public static Exchange of(List<String> command, String reply) {
    return ofAll(List.of(command), reply);
  }

  /** Several commands that count as one request. */
  static Exchange ofAll(List<List<String>> commands, String replies) {
    String request = commands.stream().map(RawClient::encode).collect(joining());
    return new Exchange(request, replies.getBytes(ISO_8859_1), Check.BYTES);
  }

  public static Exchange get(String key, String value) {
    return of(List.of("GET", key), RawClient.bulk(value));
  }

  public static Exchange set(String key, String value, String... options) {
    List<String> command = new ArrayList<>(List.of("SET", key, value));
    Collections.addAll(command, options);
    return new Exchange(RawClient.encode(command), OK, Check.BYTES);
  }

  /** A command that answers how many elements were new. */
  static Exchange counting(List<String> command) {
    return new Exchange(RawClient.encode(command), UNKNOWN, Check.COUNT);
  }

  /** An INCR of one of many counters. */
  static Exchange increment(String key) {
    return new Exchange(RawClient.encode(List.of("INCR", key)), UNKNOWN, Check.INCREMENT);
  }

  /** An INCR of the only counter, which races with others. */
  static Exchange racingIncrement(String key) {
    return new Exchange(RawClient.encode(List.of("INCR", key)), UNKNOWN, Check.RISING);
  }

  /** Returns {@code size} bytes that spell out which key, and which version of it, they are. */
  public static String value(String key, long version, int size) {
    String stamp = version + "@" + key + ";";
    return stamp.repeat(size / stamp.length() + 1).substring(0, size);
  }
}
