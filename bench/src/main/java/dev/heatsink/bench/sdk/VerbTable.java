package dev.heatsink.bench.sdk;

import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import dev.heatsink.client.Heatsink;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times each {@link Verb} beside its peer. Both go through the same node, and take turns. */
final class VerbTable implements AutoCloseable {
  private static final int THREADS = 16;
  private static final int IN_FLIGHT = 256;

  /** Blocking calls are slower, so a turn has fewer. */
  private static final int ASYNC_PER_BLOCKING = 3;

  private final RedisClient lettuce;
  private final Heatsink heatsink;
  private final Annotated annotated;
  private final RedisCommands<String, String> stagehand;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  VerbTable(int nodePort) {
    Servers node = new Servers(nodePort, nodePort);
    lettuce = node.lettuce();
    heatsink = node.heatsink();
    annotated = new Annotated(heatsink, nodePort);
    stagehand = lettuce.connect().sync();
  }

  List<Verb> verbs() {
    List<Verb> verbs = new ArrayList<>(new Verbs(heatsink, lettuce.connect().async()).all());
    verbs.addAll(annotated.verbs());
    return verbs;
  }

  /** Runs them all once before it measures any, so that the compiler has seen all that they do. */
  void measure(List<Verb> verbs, int rounds, Report report) {
    verbs.forEach(verb -> measure(verb, 1, new Report()));
    verbs.forEach(verb -> measure(verb, rounds, report));
  }

  void measure(Verb verb, int rounds, Report report) {
    int few = Math.max(1, verb.calls() / ASYNC_PER_BLOCKING);
    try {
      compare(verb, "blocking", few, this::block, rounds, report);
      if (verb.ours().async() != null) {
        compare(verb, "async", verb.calls(), VerbTable::pipeline, rounds, report);
      }
    } catch (RuntimeException failure) {
      throw new IllegalStateException(verb.name() + ": " + failure.getMessage(), failure);
    }
  }

  @Override
  public void close() {
    try (lettuce;
        heatsink;
        annotated) {
      threads.shutdown();
    }
  }

  /** A way to make a turn's calls. */
  private interface Style {
    void call(Verb.Client client, Turn turn);
  }

  private void compare(Verb verb, String form, int calls, Style style, int rounds, Report report) {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    verb.scene().set(stagehand, calls);
    for (int turn = 0; turn < 2 * rounds; turn++) {
      boolean isOurs = (turn + turn / 2) % 2 == 0; // each goes first in every other round
      Turn work = new Turn(verb, calls);
      long start = System.nanoTime();
      style.call(isOurs ? verb.ours() : verb.peer(), work);
      (isOurs ? ours : theirs).add(1e9 * calls / (System.nanoTime() - start));
      verb.scene().checkAndReset(stagehand, calls);
    }
    verb.scene().strike(stagehand, calls);
    report
        .line("The SDK's verbs, " + form + ", in calls a second")
        .put("Verb", verb.name())
        .put("Heatsink", Report.number(Samples.of(ours, rate -> rate).median(), 0))
        .put("Peer", verb.peerName())
        .put("Its figure", Report.number(Samples.of(theirs, rate -> rate).median(), 0))
        .judge(
            verb.sameJob() ? Target.atLeast(1) : Target.NONE,
            Samples.ratios(ours, theirs, rate -> rate),
            2,
            "×");
  }

  private void block(Verb.Client client, Turn turn) {
    Runnable work =
        () -> {
          for (int call = turn.next(); call < turn.calls; call = turn.next()) {
            turn.check(call, client.blocking().apply(turn.id(call)));
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(work, threads))
        .limit(THREADS)
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static void pipeline(Verb.Client client, Turn turn) {
    Function<String, ? extends CompletionStage<?>> async = Objects.requireNonNull(client.async());
    new Window(
            IN_FLIGHT,
            () -> {
              int call = turn.next();
              return async.apply(turn.id(call)).thenAccept(result -> turn.check(call, result));
            })
        .run(turn.calls);
  }

  /** The calls of one turn, with their ids and results worked out beforehand. */
  private static final class Turn {
    final int calls;
    private final List<String> ids;
    private final List<?> expected;
    private final AtomicInteger made = new AtomicInteger();

    Turn(Verb verb, int calls) {
      this.calls = calls;
      int keys = Math.min(calls, verb.scene().keysFor(calls));
      ids = IntStream.range(0, keys).mapToObj(Integer::toString).toList();
      expected = ids.stream().map(verb.expected()).toList();
    }

    int next() {
      return made.getAndIncrement();
    }

    String id(int call) {
      return ids.get(call % ids.size());
    }

    void check(int call, @Nullable Object result) {
      if (!Objects.equals(result, expected.get(call % ids.size()))) {
        throw new IllegalStateException("the call for " + id(call) + " returned " + result);
      }
    }
  }
}
