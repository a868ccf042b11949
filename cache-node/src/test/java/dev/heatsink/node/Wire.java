package dev.heatsink.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Shorthand for requests and replies. A command is written as one line of words. */
final class Wire {
  static final String OK = "+OK\r\n";
  static final String PONG = "+PONG\r\n";
  static final String QUEUED = "+QUEUED\r\n";
  static final String NIL = "$-1\r\n";
  static final String LINK_ERROR = "-ERR Heatsink";

  private Wire() {}

  static String integer(long value) {
    return ":" + value + "\r\n";
  }

  static String bulks(String... values) {
    return RawClient.encode(List.of(values));
  }

  /** Returns the number in an integer or bulk reply. */
  static long number(String reply) {
    assertThat(reply).matches("(:|\\$\\d+\r\n)-?\\d+\r\n");
    return Long.parseLong(reply.replaceFirst(":|\\$\\d+", "").strip());
  }

  static List<String> words(String command) {
    return List.of(command.split(" "));
  }

  static String frames(String... commands) {
    return Stream.of(commands)
        .map(Wire::words)
        .map(RawClient::encode)
        .collect(Collectors.joining());
  }

  static String call(RawClient client, String command) {
    return pipeline(client, command).getFirst();
  }

  /** Runs commands that set the scene, none of which may fail. */
  static void run(RawClient client, String... commands) {
    assertThat(pipeline(client, commands)).noneMatch(reply -> reply.startsWith("-"));
  }

  static List<String> pipeline(RawClient client, String... commands) {
    return client.pipeline(Arrays.stream(commands).map(Wire::words).toList());
  }

  static List<String> repeat(RawClient client, int times, String command) {
    return client.pipeline(Collections.nCopies(times, words(command)));
  }

  static List<String> read(RawClient client, int count) {
    return Stream.generate(client::read).limit(count).toList();
  }

  /** Repeats a command while the node has no link, and returns the first other reply. */
  static String callOnceLinked(RawClient client, String command) {
    return eventually().until(() -> call(client, command), reply -> !reply.startsWith(LINK_ERROR));
  }

  /** Keeps a key hot until this much time has passed, for a promise that is made in time. */
  static void keepReading(Duration time, RawClient client, String read) {
    long start = System.nanoTime();
    eventually()
        .until(() -> repeat(client, 4, read), _ -> System.nanoTime() - start > time.toNanos());
  }

  static ConditionFactory eventually() {
    return Waits.eventually();
  }

  /** Runs a task on a thread of its own, since the common pool may have only one. */
  static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, runnable -> new Thread(runnable).start());
  }

  static CompletableFuture<Void> runInBackground(Runnable task) {
    return CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start());
  }

  /** Runs a task on several threads at once and returns what each returned. */
  static <T> List<T> inParallel(int threads, Supplier<T> task) {
    return Stream.generate(() -> inBackground(task)).limit(threads).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
