package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.copy.Staleness;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.Origin;
import dev.heatsink.server.RespServer;
import dev.heatsink.session.ClientMemory;
import dev.heatsink.session.Sessions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One event loop that serves clients. It owns its connections, links, copies and sketches, and on
 * the request path shares only the command table and the pause of copies, which it just reads.
 */
@SuppressWarnings("NullAway.Init") // start sets the fields, once the loop is known
final class Worker extends VerticleBase {
  /** Asks Vert.x for one free port that all workers share. */
  private static final int ANY_SHARED_PORT = -1;

  private static final long IDLE_CHECK_MILLIS = 5000;
  private static final long MEMORY_CHECK_MILLIS = 100;

  private final NodeSettings settings;
  private final OriginUri uri;
  private final CommandTable commands;
  private final CopyPause pause;
  private final ClientMemory memory;
  private Loop loop;
  private Dialer dialer;
  private Heat heat;
  private int port;

  Worker(
      NodeSettings settings,
      OriginUri uri,
      CommandTable commands,
      CopyPause pause,
      AtomicLong buffered) {
    this.settings = settings;
    this.uri = uri;
    this.commands = commands;
    this.pause = pause;
    this.memory = new ClientMemory(buffered, settings.clientMemory);
  }

  @Override
  public Future<?> start() {
    loop = new Loop(RespServer.loopOf(context));
    dialer = new Dialer(loop, uri.address(), settings.originTimeout);
    CopyBudget budget = new CopyBudget(loop, settings.copyMemory / settings.threads);
    Copies.Policy policy = new Copies.Policy(budget, new Staleness(settings.maxStaleness), pause);
    Origin origin = new Origin(loop, dialer, commands, policy, settings.passwordRequired);
    Warmth warmth = new Warmth(loop);
    heat = new Heat(loop, warmth, budget);
    Sessions sessions = new Sessions(loop, commands, origin, warmth, heat, pause, memory);

    vertx.setPeriodic(Heat.PERIOD.toMillis(), timer -> heat.refresh());
    vertx.setPeriodic(MEMORY_CHECK_MILLIS, timer -> memory.review());
    vertx.setPeriodic(IDLE_CHECK_MILLIS, timer -> origin.closeIdleLinks());
    int wanted = settings.port == 0 ? ANY_SHARED_PORT : settings.port;
    return RespServer.listen(vertx, settings.bind, wanted, sessions::open)
        .recover(failure -> Node.cannotListen(settings.bind, settings.port, "--port", failure))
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

  Counters counters() {
    return loop.counters();
  }

  /** Any thread may ask; the answer is made on this worker's loop. */
  Future<List<HotKey>> busiestKeys() {
    Promise<List<HotKey>> keys = Promise.promise();
    context.runOnContext(nothing -> keys.complete(heat.busiestKeys()));
    return keys.future();
  }
}
