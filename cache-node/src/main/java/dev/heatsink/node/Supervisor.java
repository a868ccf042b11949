package dev.heatsink.node;

import dev.heatsink.admin.AdminServer;
import dev.heatsink.admin.NodeStatus;
import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.HotKey;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.server.RespServer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The admin loop: watches the origin and serves the admin port, away from the request path. */
@SuppressWarnings("NullAway.Init") // start sets the fields, once the loop is known
final class Supervisor extends VerticleBase implements NodeStatus {
  private static final long CHECK_MILLIS = 500;

  private final NodeSettings settings;
  private final OriginUri uri;
  private final CommandTable commands;
  private final List<Worker> workers;
  private Dialer dialer;
  private OriginMonitor monitor;
  private int port;

  Supervisor(NodeSettings settings, OriginUri uri, CommandTable commands, List<Worker> workers) {
    this.settings = settings;
    this.uri = uri;
    this.commands = commands;
    this.workers = workers;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a check's outcome is the monitor's problem()
  public Future<?> start() {
    dialer =
        new Dialer(new Loop(RespServer.loopOf(context)), uri.address(), settings.originTimeout);
    monitor = new OriginMonitor(dialer, commands, uri.credentials(), settings.passwordRequired);
    vertx.setPeriodic(CHECK_MILLIS, timer -> monitor.check());
    return Future.fromCompletionStage(monitor.check(), context).compose(checked -> listen());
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

  @Override
  public @Nullable String problem() {
    OriginMonitor.Problem problem = monitor.problem();
    return problem == null ? null : problem.description();
  }

  @Override
  public Future<List<HotKey>> hotKeys() {
    Promise<List<List<HotKey>>> lists = Promise.promise();
    Future.all(workers.stream().map(Worker::busiestKeys).toList())
        .onSuccess(all -> context.runOnContext(nothing -> lists.complete(all.list())));
    return lists.future().map(HotKey::merge);
  }

  @Override
  public List<Counters> counters() {
    return workers.stream().map(Worker::counters).toList();
  }
}
