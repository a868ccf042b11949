package dev.heatsink.node;

import dev.heatsink.tier.Tier;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a node out of service. It goes on serving while its slots and its clients move away, then
 * leaves the directory, stops accepting, and closes each connection between two requests. Every
 * stage is bounded, by less than 27 s together. The admin loop owns it.
 */
final class Drain {
  private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

  private static final long MAX_SERVING_MILLIS = 12_000;
  private static final long MAX_LEAVING_MILLIS = 2000;
  private static final Duration MAX_CLOSING = Duration.ofSeconds(10);

  /** With no request for this long, clients are taken to have moved away. */
  private static final long QUIET_MILLIS = 1500;

  /** Lets a cluster client that asks for the slots every 5 s, as Redisson does, see them gone. */
  private static final long REFRESH_MILLIS = 6000;

  private static final long CHECK_MILLIS = 50;

  private final Context context;
  private final Vertx vertx;
  private final Tier tier;
  private final List<Worker> workers;
  private final LongSupplier clock;
  private final Promise<Void> over = Promise.promise();
  private boolean started;
  private long quietAt;
  private long refreshedAt;

  Drain(Context context, Tier tier, List<Worker> workers, LongSupplier clock) {
    this.context = context;
    this.vertx = context.owner();
    this.tier = tier;
    this.workers = workers;
    this.clock = clock;
  }

  /** Notes that requests have arrived, whether or not the drain has started. */
  void onRequests() {
    quietAt = clock.getAsLong() + QUIET_MILLIS;
  }

  boolean hasStarted() {
    return started;
  }

  /** Completes once the last connection is closed. */
  Future<Void> whenOver() {
    return over.future();
  }

  void start() {
    if (started) {
      return;
    }
    started = true;
    LOG.info("Draining");
    tier.startDraining();
    long deadline = clock.getAsLong() + MAX_SERVING_MILLIS;
    if (workers.stream().anyMatch(worker -> worker.counters().connections > 0)) {
      onRequests(); // the last ones may not have been measured yet
    }
    vertx.setPeriodic(
        CHECK_MILLIS,
        timer -> {
          if (haveClientsMoved() || clock.getAsLong() >= deadline) {
            vertx.cancelTimer(timer);
            leave().compose(_ -> close()).onComplete(_ -> over.complete());
          }
        });
  }

  private boolean haveClientsMoved() {
    long now = clock.getAsLong();
    if (tier.hasHeir() && tier.ownsSlots()) {
      refreshedAt = now + REFRESH_MILLIS;
    }
    return now >= quietAt
        && (now >= refreshedAt || workers.stream().noneMatch(Worker::hasClusterClients));
  }

  // Until they have heard, the others send cluster clients here; then this node sends them back.
  private Future<?> leave() {
    boolean redirects = tier.hasHeir() && workers.getFirst().clusterPort() != 0;
    return Future.fromCompletionStage(tier.leave(), context)
        .timeout(MAX_LEAVING_MILLIS, TimeUnit.MILLISECONDS)
        .transform(_ -> vertx.timer(redirects ? Tier.SETTLE_MILLIS : 1));
  }

  private Future<?> close() {
    return Future.join(workers.stream().map(worker -> worker.shutDown(MAX_CLOSING)).toList());
  }
}
