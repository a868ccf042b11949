package dev.heatsink.node;

import dev.heatsink.heat.Heat;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.heat.Work;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.rules.KeyMap;
import dev.heatsink.tier.ClusterView;
import dev.heatsink.tier.RingPoster;
import dev.heatsink.tier.Tier;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Joins the workers to the tier: their work goes to it, and its news to them. Admin loop only. */
final class TierKeeper implements Tier.Host {
  private static final long MAX_JOINING_MILLIS = 1000;

  private final long epoch = System.nanoTime();
  private final Context context;
  private final List<Worker> workers;
  private final Supplier<KeyMap> rules;
  private final Tier tier;
  private final Drain drain;
  private final RingPoster poster;

  TierKeeper(
      Context context,
      NodeSettings settings,
      Housekeeping origin,
      List<Worker> workers,
      Supplier<KeyMap> rules) {
    this.context = context;
    this.workers = workers;
    this.rules = rules;
    tier = new Tier(settings.tier, workers.getFirst().listing(), origin, this, this::millis);
    drain = new Drain(context, tier, workers, this::millis);
    poster = new RingPoster(tier, workers.stream().map(Worker::board).toList(), origin);
    poster.post(Map.of());
  }

  /** Starts the rounds, and completes after the first, or soon if that is slow. It never fails. */
  Future<?> join() {
    context.owner().setPeriodic(Tier.ROUND_MILLIS, _ -> tick());
    return tick().timeout(MAX_JOINING_MILLIS, TimeUnit.MILLISECONDS).otherwiseEmpty();
  }

  Tier tier() {
    return tier;
  }

  boolean isDraining() {
    return drain.hasStarted();
  }

  Future<Void> whenDrained() {
    return drain.whenOver();
  }

  private Future<?> tick() {
    return Worker.askAll(workers, Heat::takeWork, context)
        .map(Work::sum)
        .compose(work -> {
          if (work.hasRequests()) {
            drain.onRequests();
          }
          return Future.fromCompletionStage(tier.tick(work), context);
        })
        .onSuccess(_ -> poster.post(rules.get().groups()));
  }

  @Override
  public void show(ClusterView view) {
    workers.forEach(worker -> worker.show(view));
  }

  @Override
  public void expect(List<KeyHint> keys) {
    workers.forEach(worker -> worker.expect(keys));
  }

  @Override
  public void drain() {
    context.runOnContext(_ -> drain.start());
  }

  private long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - epoch);
  }
}
