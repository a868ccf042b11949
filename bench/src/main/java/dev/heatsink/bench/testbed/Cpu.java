package dev.heatsink.bench.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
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

  static String model() {
    try (Stream<String> info = Files.lines(Path.of("/proc/cpuinfo"))) {
      return info.filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst()
          .orElse(System.getProperty("os.arch"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Confines every thread of a process to these cores. */
  static void pin(long pid, String cores) {
    // taskset gives up when a thread ends under it, as a JVM's idle compiler threads do.
    for (int attempt = 1; ; attempt++) {
      try {
        Program.TASKSET.run(List.of("-a", "-c", "-p", cores, Long.toString(pid)));
        return;
      } catch (IllegalStateException failure) {
        if (attempt == PIN_ATTEMPTS) {
          throw failure;
        }
      }
    }
  }

  /** Returns a clock of the nanoseconds that the threads of a process run from now on. */
  static LongSupplier stopwatch(long pid) {
    return stopwatch(pid, "");
  }

  /** As {@link #stopwatch(long)}, for the threads with this in their names. */
  static LongSupplier stopwatch(long pid, String name) {
    Map<Path, Long> before = nanosByThread(pid, name);
    return () ->
        nanosByThread(pid, name).entrySet().stream()
            .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
            .sum();
  }

  private static Map<Path, Long> nanosByThread(long pid, String name) {
    Map<Path, Long> nanos = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
      for (Path thread : threads.toList()) {
        try {
          if (name.isEmpty() || Files.readString(thread.resolve("comm")).contains(name)) {
            String stats = Files.readString(thread.resolve("schedstat"));
            nanos.put(thread, Long.parseLong(stats.substring(0, stats.indexOf(' '))));
          }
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
