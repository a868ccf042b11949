package dev.heatsink.bench.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Where processes run and how long they ran, as Linux tells it. */
final class Cpu {
  /** The two cores of a run, out of those {@code allowed}, in taskset's notation. */
  record Cores(String allowed, String server, String load) {
    String both() {
      return server + "," + load;
    }
  }

  private static final int PIN_ATTEMPTS = 3;

  private Cpu() {}

  /** Picks the first and the last core that this process may use. */
  static Cores cores() {
    try (Stream<String> status = Files.lines(Path.of("/proc/self/status"))) {
      String line = status.filter(s -> s.startsWith("Cpus_allowed_list")).findFirst().orElseThrow();
      String allowed = line.substring(line.indexOf(':') + 1).strip();
      String[] ends = allowed.split("[,-]", -1);
      if (ends.length < 2) {
        throw new IllegalStateException("two cores are needed, but only one is available");
      }
      return new Cores(allowed, ends[0], ends[ends.length - 1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Confines every thread of a process to these cores. */
  static void pin(long pid, String cores) {
    ProcessBuilder taskset =
        new ProcessBuilder(Program.TASKSET.path(), "-a", "-c", "-p", cores, Long.toString(pid));
    try {
      // taskset gives up when a thread ends under it, as a JVM's idle compiler threads do.
      for (int attempt = 1; ; attempt++) {
        Process process = taskset.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() == 0) {
          return;
        }
        if (attempt == PIN_ATTEMPTS) {
          throw new IllegalStateException("taskset failed: " + output);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a clock of the nanoseconds that the threads of a process run from now on. */
  static LongSupplier stopwatch(long pid) {
    Map<Path, Long> before = nanosByThread(pid);
    return () ->
        nanosByThread(pid).entrySet().stream()
            .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
            .sum();
  }

  private static Map<Path, Long> nanosByThread(long pid) {
    Map<Path, Long> nanos = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
      for (Path thread : threads.toList()) {
        try {
          String stats = Files.readString(thread.resolve("schedstat"));
          nanos.put(thread, Long.parseLong(stats.substring(0, stats.indexOf(' '))));
        } catch (IOException e) {
          // A thread may end between the listing and the read.
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return nanos;
  }
}
