package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.copy.Staleness;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.origin.Origins;
import dev.heatsink.origin.Referee;
import dev.heatsink.rules.Warden;
import dev.heatsink.salt.Adder;
import dev.heatsink.salt.Protocol;
import dev.heatsink.salt.Settler;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;
import dev.heatsink.server.RespServer;
import dev.heatsink.session.ClientMemory;
import dev.heatsink.session.Sessions;
import dev.heatsink.tier.ClusterView;
import dev.heatsink.tier.Listing;
import dev.heatsink.tier.RingBoard;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One event loop that serves clients. It owns its connections, links, copies and sketches. Other
 * loops share only the {@link Commons} with it.
 */
@SuppressWarnings("NullAway.Init") // start sets the fields, once the loop is known
final class Worker extends VerticleBase {
  /** Asks Vert.x for one free port that all workers share. */
  private static final int ANY_SHARED_PORT = -1;

  private static final int ANY_SHARED_CLUSTER_PORT = -2;

  private static final long IDLE_CHECK_MILLIS = 5000;
  private static final long MEMORY_CHECK_MILLIS = 100;

  private final NodeSettings settings;
  private final Commons commons;
  private final ClientMemory memory;
  private final RingBoard board = new RingBoard();
  private final List<Dialer> dialers = new ArrayList<>();
  private final List<Origins> realms = new ArrayList<>();
  private Loop loop;
  private Warden warden;
  private Heat heat;
  private Warmth warmth;
  private RespServer server;
  private @Nullable RespServer clusterServer;
  private volatile ClusterView view;

  Worker(Commons commons) {
    this.commons = commons;
    settings = commons.settings();
    memory = new ClientMemory(commons.buffered(), settings.clientMemory, settings.threads);
  }

  @Override
  public Future<?> start() {
    loop = new Loop(RespServer.loopOf(context));
    CopyBudget budget =
        new CopyBudget(
            loop,
            settings.copyMemory / settings.threads,
            settings.limits.quotasForOneOf(settings.threads));
    commons.steering().steer(loop, budget);
    Copies.Policy policy =
        new Copies.Policy(budget, new Staleness(settings.maxStaleness), commons.pause());
    for (NamedOrigin origin : commons.origins()) {
      Dialer dialer = settings.dialer(loop, origin);
      dialers.add(dialer);
      // Requests are read by the default origin's table, which no other may replace.
      CommandTable commands = origin.isDefault() ? commons.commands() : new CommandTable();
      realms.add(
          new Origins(loop, dialer, origin.atlas(), commands, policy, settings.passwordRequired));
    }
    warden = new Warden(loop, commons.origins().stream().map(NamedOrigin::name).toList());
    warmth = new Warmth(loop, commons.steering());
    heat = new Heat(loop, warmth, budget, this::primaryOf);
    Courier courier =
        new Courier(
            loop,
            dialers.getFirst(),
            commons.origins().getFirst().atlas(),
            commons.origins().getFirst().uri());
    Protocol protocol = new Protocol(courier::ask);
    Settler settler = new Settler(loop, commons.salts(), protocol);
    Adder adder = new Adder(loop, commons.salts(), protocol, courier);
    Sessions sessions =
        new Sessions(
            loop,
            commons.commands(),
            realms,
            warden,
            warmth,
            heat,
            commons.pause(),
            memory,
            commons.salts(),
            settler,
            adder,
            board,
            new Referee(loop, courier),
            commons.steering(),
            commons.allowances().on(loop, settings.threads),
            null);

    vertx.setPeriodic(Heat.PERIOD.toMillis(), _ -> heat.refresh());
    vertx.setPeriodic(MEMORY_CHECK_MILLIS, _ -> memory.review());
    vertx.setPeriodic(IDLE_CHECK_MILLIS, _ -> realms.forEach(Origins::closeIdleLinks));
    vertx.setPeriodic(IDLE_CHECK_MILLIS, _ -> courier.closeIdleLinks());
    return listen("--port", settings.port, ANY_SHARED_PORT, sessions::open)
        .onSuccess(listening -> server = listening)
        .compose(_ -> listenForCluster(sessions))
        .onFailure(_ -> stop()); // Vert.x does not stop what failed to start
  }

  private @Nullable Address primaryOf(Key key, int slot) {
    int realm = warden.map().isAllAtHome() ? 0 : warden.indexOf(warden.map().find(key).origin());
    return realm < 0 ? null : realms.get(realm).layout().owner(slot);
  }

  private Future<?> listenForCluster(Sessions sessions) {
    standAlone();
    if (settings.clusterPort == null) {
      return Future.succeededFuture();
    }
    return listen(
            "--cluster-port",
            settings.clusterPort,
            ANY_SHARED_CLUSTER_PORT,
            sessions.onClusterPort(this::view)::open)
        .onSuccess(listening -> {
          clusterServer = listening;
          standAlone();
        });
  }

  private Future<RespServer> listen(
      String option, int port, int anyPort, Function<Connection, ConnectionHandler> handlers) {
    return RespServer.listen(
            vertx,
            settings.bind,
            port == 0 ? anyPort : port,
            settings.security.forClients(),
            commons.seats().guard(handlers))
        .recover(failure -> Node.cannotListen(settings.bind, port, option, failure));
  }

  private void standAlone() {
    view = ClusterView.alone(listing().id(), settings.advertise, clusterPort());
  }

  @Override
  public Future<?> stop() {
    dialers.forEach(Dialer::close);
    return Future.succeededFuture();
  }

  int port() {
    return server.port();
  }

  /** Returns 0 if there is none. */
  int clusterPort() {
    return clusterServer == null ? 0 : clusterServer.port();
  }

  Listing listing() {
    return Listing.of(settings.advertise, port(), clusterPort(), settings.zone, settings.weight);
  }

  /** Returns whether the node takes no more clients. */
  boolean isFull() {
    return commons.seats().isFull();
  }

  Warden warden() {
    return warden;
  }

  /** Has its shared links named. Any thread may call this. */
  void nameLinks(String name) {
    context.runOnContext(_ -> realms.forEach(realm -> realm.nameLinks(name)));
  }

  RingBoard board() {
    return board;
  }

  Counters counters() {
    return loop.counters();
  }

  boolean hasClusterClients() {
    return clusterServer != null && clusterServer.hasClients();
  }

  ClusterView view() {
    return view;
  }

  /** Any thread may call this, and the two methods that follow. */
  void show(ClusterView next) {
    view = next;
  }

  void expect(List<KeyHint> keys) {
    context.runOnContext(_ -> warmth.expect(keys));
  }

  /** Stops accepting, and completes when every client is closed, which is within the limit. */
  Future<?> shutDown(Duration limit) {
    return Future.join(
        Stream.of(server, clusterServer)
            .filter(Objects::nonNull)
            .map(listening -> listening.shutDown(limit))
            .toList());
  }

  /** Puts a question to each worker's heat on that worker's loop, and answers on the asker's. */
  static <T> Future<List<T>> askAll(
      List<Worker> workers, Function<Heat, T> question, Context asker) {
    Promise<List<T>> answers = Promise.promise();
    Future.all(workers.stream().map(worker -> worker.ask(question)).toList())
        .onSuccess(all -> asker.runOnContext(_ -> answers.complete(all.list())));
    return answers.future();
  }

  private <T> Future<T> ask(Function<Heat, T> question) {
    Promise<T> answer = Promise.promise();
    context.runOnContext(_ -> answer.complete(question.apply(heat)));
    return answer.future();
  }
}
