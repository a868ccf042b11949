package dev.heatsink.testkit;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The steps that setting up a group of servers is made of. */
final class Setup {
  private Setup() {}

  /** Runs a command whose words are these values, and fails if the server refuses it. */
  static String run(RawClient client, Object... command) {
    List<String> words = List.of(command).stream().map(String::valueOf).toList();
    String reply = client.call(words.toArray(String[]::new));
    if (reply.startsWith("-")) {
      throw new IllegalStateException(words + " was refused: " + reply.strip());
    }
    return reply;
  }

  /** Returns a number from a reply in the format of INFO. */
  static long field(String info, String name) {
    return info.lines()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no " + name + " in " + info));
  }

  /** Waits until a replica has caught up, given a way to get each side's INFO. */
  static void awaitReplication(Supplier<String> primary, Supplier<String> replica) {
    long written = field(primary.get(), "master_repl_offset");
    waitFor(
        "the replica to catch up",
        () -> {
          String info = replica.get();
          return info.contains("master_link_status:up")
              && field(info, "slave_repl_offset") >= written;
        });
  }

  static void waitFor(String what, Callable<Boolean> condition) {
    Waits.eventually().alias(what).until(condition);
  }
}
