package dev.heatsink.faults;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.heatsink.core.link.Futures;
import dev.heatsink.faults.client.Commands;
import dev.heatsink.faults.client.Keys;
import dev.heatsink.faults.client.Pace;
import dev.heatsink.faults.client.Pipeline;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.History;
import dev.heatsink.faults.history.Journal;
import dev.heatsink.faults.history.Op;
import dev.heatsink.faults.history.Result;
import dev.heatsink.faults.stage.Client;
import dev.heatsink.faults.stage.Node;
import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Patiently;
import dev.heatsink.faults.stage.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Traffic and faults on fresh keys, and then a last look at all of them. */
final class Round {
  private static final int CALM_MILLIS = 300;

  private final Plan plan;
  private final Origin.Kind kind;
  private final Stage stage;
  private final int number;
  private final Path directory;
  private final Report report;
  private final Keys keys;
  private final OriginFaults origin;

  Round(Plan plan, Origin.Kind kind, Stage stage, int number, Path directory, Report report) {
    this.plan = plan;
    this.kind = kind;
    this.stage = stage;
    this.number = number;
    this.directory = directory;
    this.report = report;
    keys = new Keys(number);
    origin = new OriginFaults(stage, keys, new Dice(plan.seed(), number, "keys"));
  }

  History play() throws IOException {
    Path journals = Files.createDirectories(directory.resolve("journals"));
    origin
        .cellsByOwner()
        .forEach((owner, cells) ->
            Direct.run(owner, cells.stream().map(cell -> Commands.write(cell, 0)).toList()));
    stage.clients().forEach(client -> client.begin(number, journals));
    disturb(System.nanoTime() + plan.round().toNanos());
    Pace.forMillis(CALM_MILLIS);
    stage.clients().forEach(Client::stop);
    stage.clients().forEach(Client::awaitStopped);
    List<Op> ops = new ArrayList<>();
    try (Stream<Path> files = Files.list(journals)) {
      for (Path file : files.sorted().toList()) {
        ops.addAll(Journal.read(file));
      }
    }
    stage.nodes().forEach(node -> ops.addAll(readAllThrough(node)));
    ops.addAll(foldAndRemove());
    stage.allNodes().stream().filter(Node::isListening).forEach(Node::readMetrics);
    Stream.concat(origin.resets.stream(), origin.lapses.stream()).forEach(this::log);
    return new History(
        ops, origin.resets, origin.lapses, kind == Origin.Kind.CLUSTER, Keys.STALENESS.toNanos());
  }

  private void disturb(long end) {
    Salter salter = new Salter(stage.nodes(), keys, new Dice(plan.seed(), number, "salts"));
    CompletableFuture<?> lanes =
        Futures.allOf(
            Stream.of(Fault.Lane.values())
                .map(lane ->
                    CompletableFuture.runAsync(
                        () -> runLane(lane, end), task -> new Thread(task).start())));
    salter.run(() -> System.nanoTime() < end);
    lanes.join();
    report.count(kind, Report.SPLITS, salter.splits());
  }

  private void runLane(Fault.Lane lane, long end) {
    List<Fault> choices =
        Stream.of(Fault.values())
            .filter(
                one -> one.lane == lane && one.appliesTo(kind) && plan.repertoire().contains(one))
            .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
            .toList();
    Dice dice = new Dice(plan.seed(), number, lane.name());
    Nemesis nemesis = new Nemesis(stage, origin, dice);
    while (!choices.isEmpty()) {
      long gap = TimeUnit.MILLISECONDS.toNanos(dice.between(0, 2 * lane.gapMillis)) / plan.haste();
      long from = System.nanoTime() + gap;
      if (from >= end) {
        return;
      }
      Pace.until(from);
      Fault fault = dice.any(choices);
      nemesis.inflict(fault);
      log(fault + " from " + from + " to " + System.nanoTime());
      report.count(kind, fault);
    }
  }

  /** A node that cannot serve every key again once the faults are over fails the run. */
  private List<Op> readAllThrough(Node node) {
    List<Call> calls = keys.cells().stream().map(Round::read).toList();
    List<Op> ops = new ArrayList<>();
    Patiently.until(
        "the node on port " + node.port() + " to serve all keys",
        () -> {
          try (Pipeline pipeline = Pipeline.toNode(node.port(), Call.UNORDERED)) {
            long invoked = System.nanoTime();
            List<Result> results = pipeline.send(calls);
            for (int i = 0; i < calls.size(); i++) {
              ops.add(new Op(calls.get(i), invoked, results.get(i)));
            }
            return results.stream().allMatch(result -> result.outcome() == Result.Outcome.DONE);
          }
        });
    return ops;
  }

  /** After a fold, the origin's own keys must hold the whole totals. */
  private List<Op> foldAndRemove() {
    for (String key : keys.totalKeys()) {
      Patiently.until("the fold of " + key, () -> stage.nodes().getFirst().fold(key).join());
    }
    List<Op> ops = new ArrayList<>();
    origin
        .cellsByOwner()
        .forEach((owner, cells) -> {
          long invoked = System.nanoTime();
          Direct.values(owner, cells)
              .forEach((cell, value) -> ops.add(new Op(read(cell), invoked, Result.done(value))));
          Direct.run(owner, cells.stream().map(cell -> List.of("DEL", cell.key())).toList());
        });
    return ops;
  }

  private static Call read(Cell cell) {
    return new Call(Call.UNORDERED, 0, Call.Verb.READ, cell, 0);
  }

  private synchronized void log(Object event) {
    try {
      Files.writeString(directory.resolve("faults"), event + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
