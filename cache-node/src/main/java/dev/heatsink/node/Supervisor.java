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
import dev.heatsink.origin.DirectoryLink;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.server.RespServer;
import dev.heatsink.tier.Tier;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.List;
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
  private final CommandTable commands;
  private final List<Worker> workers;
  private Dialer dialer;
  private OriginMonitor monitor;
  private TierKeeper keeper;
  private int port;

  Supervisor(
      NodeSettings settings,
      OriginUri uri,
      Atlas atlas,
      CommandTable commands,
      List<Worker> workers) {
    this.settings = settings;
    this.uri = uri;
    this.atlas = atlas;
    this.commands = commands;
    this.workers = workers;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a check's outcome is the monitor's problem()
  public Future<?> start() {
    Loop loop = new Loop(RespServer.loopOf(context));
    dialer = new Dialer(loop, uri.tls(), settings.originTimeout);
    monitor = new OriginMonitor(loop, dialer, atlas, commands, uri, settings.passwordRequired);
    keeper = new TierKeeper(context, settings, new DirectoryLink(dialer, atlas, uri), workers);
    vertx.setPeriodic(CHECK_MILLIS, timer -> monitor.check());
    return Future.fromCompletionStage(monitor.check(), context)
        .compose(checked -> listen())
        .compose(listening -> keeper.join());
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
    return keeper.whenDrained();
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
