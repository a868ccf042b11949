package dev.heatsink.embedded;

import static java.util.stream.Collectors.joining;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds and takes apart raw frames. Commands are written as words with spaces between. */
final class Frames {
  static final String OK = "+OK\r\n";
  static final String PONG = "+PONG\r\n";
  static final String QUEUED = "+QUEUED\r\n";
  static final String EVERYTHING_INVALIDATED = ">2\r\n$10\r\ninvalidate\r\n_\r\n";

  private static final Pattern BULK = Pattern.compile("\\$\\d+\r\n([^\r]*)\r\n");

  private Frames() {}

  static List<String> words(String command) {
    return List.of(command.split(" ", -1));
  }

  static String call(RawClient client, String command) {
    return client.pipeline(List.of(words(command))).getFirst();
  }

  /** Sends a pipeline, and returns its replies with every push that precedes a later reply. */
  static List<String> exchange(RawClient client, String... commands) {
    client.sendRaw(
        Arrays.stream(commands).map(command -> RawClient.encode(words(command))).collect(joining())
            + RawClient.encode(words("ECHO end-of-pipeline")));
    List<String> frames = new ArrayList<>();
    String end = RawClient.bulk("end-of-pipeline");
    for (String frame = client.read(); !frame.equals(end); frame = client.read()) {
      frames.add(frame);
    }
    return frames;
  }

  static String integer(long number) {
    return ":" + number + "\r\n";
  }

  static long number(String frame) {
    return Long.parseLong(frame.substring(1).strip());
  }

  static String error(String message) {
    return "-" + message + "\r\n";
  }

  static String array(String... frames) {
    return "*" + frames.length + "\r\n" + String.join("", frames);
  }

  static String strings(String... texts) {
    return array(Arrays.stream(texts).map(RawClient::bulk).toArray(String[]::new));
  }

  static String invalidation(String key) {
    return ">2\r\n$10\r\ninvalidate\r\n" + strings(key);
  }

  /** Returns the bulk strings in a frame, none of which may hold a line end. */
  static List<String> texts(String frame) {
    return BULK.matcher(frame).results().map(match -> match.group(1)).toList();
  }

  static long info(RawClient client, String field) {
    Matcher line = Pattern.compile("\n" + field + ":(\\d+)\r").matcher(client.call("INFO"));
    return Long.parseLong(line.results().findFirst().orElseThrow().group(1));
  }
}
