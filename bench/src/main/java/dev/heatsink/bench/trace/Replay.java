package dev.heatsink.bench.trace;

import static java.util.Objects.requireNonNull;

import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.Shape;
import dev.heatsink.bench.load.Work;
import dev.heatsink.trace.Request;
import dev.heatsink.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A trace as commands, each with the reply that Redis would give if they were sent in order.
 *
 * @param fill the commands that give every key its first value
 * @param reads how many of the requests are reads
 * @param busiestKey the key that is read most, with one char for each of its bytes
 */
public record Replay(
    Path file,
    List<Exchange> fill,
    List<Exchange> script,
    long reads,
    String busiestKey,
    long busiestReads) {
  private static final List<String> OPS = List.of("get", "set", "incr", "delete");
  private static final int DEFAULT_VALUE_BYTES = 100;
  private static final int MAX_VALUE_BYTES = 512 * 1024 * 1024;

  /** Reads the file twice: a key's first value depends on what is done to it later. */
  public static Replay of(Path file) {
    Map<String, Model> models = new LinkedHashMap<>();
    Trace.read(
        file,
        request -> {
          requireReplayable(file, request);
          models.computeIfAbsent(request.key(), Model::new).survey(request);
        });
    if (models.isEmpty()) {
      throw new IllegalArgumentException(file + ": the trace has no requests");
    }
    List<Exchange> fill = models.values().stream().map(model -> model.set(0, model.size)).toList();
    List<Exchange> script = new ArrayList<>();
    Trace.read(
        file, request -> script.add(requireNonNull(models.get(request.key())).apply(request)));
    Model busiest =
        Collections.max(models.values(), Comparator.comparingLong(model -> model.reads));
    long reads = models.values().stream().mapToLong(model -> model.reads).sum();
    return new Replay(file, fill, script, reads, busiest.key, busiest.reads);
  }

  /** Returns the trace as work to repeat on many connections, unless it has writes. */
  public Optional<Work> repeated(Shape shape) {
    return reads == script.size() ? Optional.of(new Reads(shape, fill, script)) : Optional.empty();
  }

  private record Reads(Shape shape, List<Exchange> fill, List<Exchange> script) implements Work {}

  private static void requireReplayable(Path file, Request request) {
    if (!OPS.contains(request.op())) {
      throw new IllegalArgumentException(
          "%s, line %s: cannot replay the op '%s', only %s"
              .formatted(file, request.line(), request.op(), String.join(", ", OPS)));
    }
    if (request.valueBytes() > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "%s, line %s: value_bytes is over Redis's limit of 512 MB"
              .formatted(file, request.line()));
    }
  }

  /** What Redis holds for one key. Each SET writes a new version, so a stale read shows. */
  private static final class Model {
    private final String key;
    private int size = Request.UNKNOWN;
    private boolean isCounter;
    private long reads;
    private @Nullable String value;
    private @Nullable Exchange get;

    Model(String key) {
      this.key = key;
    }

    void survey(Request request) {
      size = size == Request.UNKNOWN ? request.valueBytes() : size;
      isCounter |= request.op().equals("incr");
      reads += request.op().equals("get") ? 1 : 0;
    }

    Exchange apply(Request request) {
      return switch (request.op()) {
        case "get" -> get();
        case "set" -> set(request.line(), request.valueBytes());
        case "incr" -> increment();
        case "delete" -> delete();
        default -> throw new IllegalStateException("the trace changed while it was being read");
      };
    }

    Exchange set(long version, int bytes) {
      String next =
          isCounter
              ? Long.toString(version)
              : Exchange.value(
                  key, version, bytes == Request.UNKNOWN ? DEFAULT_VALUE_BYTES : bytes);
      store(next);
      return Exchange.set(key, next);
    }

    private Exchange get() {
      if (get == null) {
        get =
            value == null ? Exchange.of(List.of("GET", key), "$-1\r\n") : Exchange.get(key, value);
      }
      return get;
    }

    private Exchange increment() {
      store(Long.toString(value == null ? 1 : Long.parseLong(value) + 1));
      return Exchange.of(List.of("INCR", key), ":" + value + "\r\n");
    }

    private Exchange delete() {
      Exchange delete = Exchange.of(List.of("DEL", key), value == null ? ":0\r\n" : ":1\r\n");
      store(null);
      return delete;
    }

    private void store(@Nullable String next) {
      value = next;
      get = null;
    }
  }
}
