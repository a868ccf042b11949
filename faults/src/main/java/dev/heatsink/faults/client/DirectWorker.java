package dev.heatsink.faults.client;

import dev.heatsink.faults.client.Keys.Group;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Result;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Goes straight to the origin, behind the nodes' backs. It finds a group's primary by trial. */
final class DirectWorker extends Worker {
  private final List<Integer> ports;
  private final Map<Integer, Pipeline> pipelines = new HashMap<>();
  private int current;
  private int connections;

  DirectWorker(int number, Keys keys, long seed, List<Integer> ports) {
    super("direct", number, keys, seed);
    this.ports = ports;
  }

  @Override
  List<Call> choose() {
    current = random.nextInt(Keys.GROUPS);
    Pipeline pipeline = pipelines.get(current);
    if (pipeline == null) {
      try {
        pipeline = Pipeline.toPrimary(any(ports), name + "." + ++connections);
        pipelines.put(current, pipeline);
      } catch (UncheckedIOException down) {
        return List.of();
      }
    }
    String session = pipeline.session();
    Group group = keys.groups().get(current);
    List<Call> calls = new ArrayList<>();
    if (oneIn(3)) {
      group.quiet().forEach(cell -> calls.add(write(session, cell)));
    }
    group.busy().forEach(cell -> calls.add(oneIn(2) ? write(session, cell) : read(session, cell)));
    calls.add(read(session, any(group.quiet())));
    return List.copyOf(calls);
  }

  @Override
  List<Result> send(List<Call> calls) {
    Pipeline pipeline = Objects.requireNonNull(pipelines.get(current));
    List<Result> results = pipeline.send(calls);
    if (pipeline.isTroubled()) {
      pipelines.remove(current);
      pipeline.close();
    }
    return results;
  }

  // It uses no node, so its recovery would show nothing.
  @Override
  List<Cell> cellsToRecover() {
    return List.of();
  }

  @Override
  void finish() {
    pipelines.values().forEach(Pipeline::close);
  }
}
