package dev.heatsink.node;

import dev.heatsink.admin.AdminServer;
import dev.heatsink.admin.NodeStatus;
import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.origin.Atlas;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.salt.Keeper;
import dev.heatsink.salt.Salts;
import dev.heatsink.server.RespServer;
import dev.heatsink.tier.Tier;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The admin loop: watches the origin, keeps up with the tier and serves the admin port, away from
 * the request path.
 */
@SuppressWarnings("NullAway.Init") // start sets the fields, once the loop is known
final class Supervisor extends VerticleBase implements NodeStatus {
  private static final long CHECK_MILLIS = 500;

  private final NodeSettings settings;
  private final OriginUri uri;
  private final Atlas atlas;
  private final Salts salts;
  private final CommandTable commands;
  private final List<Worker> workers;
  private Dialer dialer;
  private OriginMonitor monitor;
  private TierKeeper keeper;
  private Keeper saltKeeper;
  private int port;

  Supervisor(
      NodeSettings settings,
      OriginUri uri,
      Atlas atlas,
      Salts salts,
      CommandTable commands,
      List<Worker> workers) {
    this.settings = settings;
    this.uri = uri;
    this.atlas = atlas;
    this.salts = salts;
    this.commands = commands;
    this.workers = workers;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a check's outcome is the monitor's problem()
  public Future<?> start() {
    Loop loop = new Loop(RespServer.loopOf(context));
    dialer = new Dialer(loop, uri.tls(), settings.originTimeout);
    monitor = new OriginMonitor(loop, dialer, atlas, commands, uri, settings.passwordRequired);
    Courier courier = new Courier(loop, dialer, atlas, uri);
    keeper = new TierKeeper(context, settings, courier.toDirectory(), workers);
    saltKeeper = new Keeper(loop, salts, courier, new Courier(loop, dialer, atlas, uri));
    vertx.setPeriodic(Keeper.PERIOD.toMillis(), timer -> saltKeeper.tick());
    vertx.setPeriodic(CHECK_MILLIS, timer -> monitor.check());
    return Future.fromCompletionStage(monitor.check(), context)
        .compose(checked -> listen())
        .compose(listening -> Future.join(keeper.join(), briefly(saltKeeper.readRegistry())))
        .onFailure(failure -> dialer.close()); // Vert.x does not stop what failed to start
  }

  // An origin that is merely down may come back, so the node starts, and is not ready.
  private Future<Integer> listen() {
    OriginMonitor.Problem problem = monitor.problem();
    if (problem != null && problem.misconfigured()) {
      return Future.failedFuture(new StartException(problem.description(), null));
    }
    return AdminServer.listen(vertx, settings.adminBind, settings.adminPort, this)
        .recover(
            failure ->
                Node.cannotListen(settings.adminBind, settings.adminPort, "--admin-port", failure))
        .onSuccess(actual -> port = actual);
  }

  @Override
  public Future<?> stop() {
    dialer.close();
    return Future.succeededFuture();
  }

  int port() {
    return port;
  }

  /** Any thread may ask for a drain. */
  void drain() {
    keeper.drain();
  }

  Future<Void> whenDrained() {
    return keeper
        .whenDrained()
        .compose(
            drained -> briefly(saltKeeper.settle().thenCompose(earlier -> saltKeeper.settle())))
        .mapEmpty();
  }

  private Future<?> briefly(CompletableFuture<?> work) {
    return Future.fromCompletionStage(work, context).timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
  }

  @Override
  public Keeper saltKeeper() {
    return saltKeeper;
  }

  @Override
  public Salts.View salts() {
    return salts.view();
  }

  @Override
  public Tier tier() {
    return keeper.tier();
  }

  @Override
  public @Nullable String problem() {
    if (keeper.isDraining()) {
      return "the node is draining";
    }
    OriginMonitor.Problem problem = monitor.problem();
    return problem == null ? null : problem.description();
  }

  @Override
  public Future<List<HotKey>> hotKeys() {
    return Worker.askAll(workers, Heat::busiestKeys, context).map(HotKey::merge);
  }

  @Override
  public List<Counters> counters() {
    return workers.stream().map(Worker::counters).toList();
  }
}
