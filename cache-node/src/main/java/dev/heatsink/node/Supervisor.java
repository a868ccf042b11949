package dev.heatsink.node;

import dev.heatsink.admin.AdminServer;
import dev.heatsink.admin.NodeStatus;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.move.Desk;
import dev.heatsink.move.Moves;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.RuleKeeper;
import dev.heatsink.rules.Warden;
import dev.heatsink.salt.SaltKeeper;
import dev.heatsink.salt.Salts;
import dev.heatsink.server.RespServer;
import dev.heatsink.steer.Helm;
import dev.heatsink.tier.Listing;
import dev.heatsink.tier.Tier;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The admin loop: watches the origin, keeps up with the tier and serves the admin port, away from
 * the request path.
 */
@SuppressWarnings("NullAway.Init") // start sets the fields, once the loop is known
final class Supervisor extends VerticleBase implements NodeStatus {
  private static final long CHECK_MILLIS = 500;

  private final NodeSettings settings;
  private final Commons commons;
  private final List<Worker> workers;
  private final Loop moverLoop;
  private Realms realms;
  private RuleKeeper rules;
  private Moves moves;
  private Helm helm;
  private TierKeeper tierKeeper;
  private SaltKeeper saltKeeper;
  private String linkName = "";
  private int port;

  Supervisor(Commons commons, List<Worker> workers, Loop moverLoop) {
    this.commons = commons;
    settings = commons.settings();
    this.workers = workers;
    this.moverLoop = moverLoop;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // a check's outcome is the monitor's problem()
  public Future<?> start() {
    Loop loop = new Loop(RespServer.loopOf(context));
    realms = new Realms(loop, settings, commons.origins(), commons.commands());
    Courier courier = realms.newCourier();
    tierKeeper =
        new TierKeeper(context, settings, courier.toDirectory(), workers, () -> rules.map());
    saltKeeper =
        new SaltKeeper(
            loop,
            commons.salts(),
            courier,
            realms.newCourier(),
            commons.steering(),
            key -> rules.map().find(key).isAtHome());
    keepRules(loop, courier);
    helm = new Helm(commons.steering(), courier, settings.tier);
    vertx.setPeriodic(Helm.PERIOD.toMillis(), _ -> helm.tick());
    vertx.setPeriodic(SaltKeeper.PERIOD.toMillis(), _ -> saltKeeper.tick());
    vertx.setPeriodic(CHECK_MILLIS, _ -> realms.check());
    return Future.fromCompletionStage(realms.check(), context)
        .compose(_ -> listen())
        .compose(_ ->
            Future.join(
                tierKeeper.join(),
                briefly(saltKeeper.readRegistry()),
                briefly(rules.readAll()),
                briefly(helm.tick())))
        .onFailure(_ -> stop()); // Vert.x does not stop what failed to start
  }

  private void keepRules(Loop loop, Courier courier) {
    Listing self = tier().self();
    List<Warden> wardens = workers.stream().map(Worker::warden).toList();
    rules = new RuleKeeper(loop, realms.newCouriers(), wardens, self.run(), self.address());
    Desk desk = new Desk(loop, rules, saltKeeper, courier.toDirectory());
    moves = new Moves(desk, moverLoop, commons.origins(), settings::dialer);
    nameLinks();
    vertx.setPeriodic(RuleKeeper.PERIOD.toMillis(), _ -> rules.tick());
    vertx.setPeriodic(Moves.PERIOD.toMillis(), _ -> moves.tick());
    vertx.setPeriodic(Moves.PERIOD.toMillis(), _ -> nameLinks());
  }

  private void nameLinks() {
    String own = commons.origins().size() > 1 ? Moves.linkName(tier().self().run()) : "";
    String name = rules.isDenied() ? Moves.LINK_WITHOUT_RULES : own;
    if (!name.equals(linkName)) {
      linkName = name;
      workers.forEach(worker -> worker.nameLinks(name));
    }
  }

  // An origin that is merely down may come back, so the node starts, and is not ready.
  private Future<Integer> listen() {
    String mistake = realms.mistake();
    if (mistake != null) {
      return Future.failedFuture(new StartException(mistake, null));
    }
    return AdminServer.listen(
            vertx, settings.adminBind, settings.adminPort, settings.security.admin(), this)
        .recover(failure ->
            Node.cannotListen(settings.adminBind, settings.adminPort, "--admin-port", failure))
        .onSuccess(actual -> port = actual)
        .onSuccess(actual -> tier().listAdminAt(settings.adminBind, actual));
  }

  @Override
  public Future<?> stop() {
    moves.close();
    realms.close();
    return Future.succeededFuture();
  }

  int port() {
    return port;
  }

  /** Any thread may ask for a drain. */
  void drain() {
    tierKeeper.drain();
  }

  Future<Void> whenDrained() {
    return tierKeeper
        .whenDrained()
        .compose(_ -> briefly(saltKeeper.settle().thenCompose(_ -> saltKeeper.settle())))
        .mapEmpty();
  }

  private Future<?> briefly(CompletableFuture<?> work) {
    return Future.fromCompletionStage(work, context).timeout(1, TimeUnit.SECONDS).otherwiseEmpty();
  }

  @Override
  public Helm helm() {
    return helm;
  }

  @Override
  public SaltKeeper saltKeeper() {
    return saltKeeper;
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(settings.security.warnings(Instant.now()));
    if (rules.problem() != null && problem() == null) {
      warnings.add("refuses some keys: " + rules.problem());
    }
    if (workers.getFirst().isFull()) {
      warnings.add("has as many clients as max-clients allows, and turns others away");
    }
    return warnings;
  }

  @Override
  public RuleKeeper rules() {
    return rules;
  }

  @Override
  public Moves moves() {
    return moves;
  }

  @Override
  public Salts.View salts() {
    return commons.salts().view();
  }

  @Override
  public Tier tier() {
    return tierKeeper.tier();
  }

  @Override
  public @Nullable String problem() {
    if (tierKeeper.isDraining()) {
      return "the node is draining";
    }
    String problem = realms.problem();
    return problem == null ? rules.problem(NamedOrigin.DEFAULT) : problem;
  }

  @Override
  public Future<List<HotKey>> hotKeys() {
    return askLoops(Heat::busiestKeys).map(HotKey::merge);
  }

  @Override
  public <T> Future<List<T>> askLoops(Function<Heat, T> question) {
    return Worker.askAll(workers, question, context);
  }

  @Override
  public List<Address> primaries() {
    return commons.origins().stream()
        .flatMap(origin -> origin.layout().primaries().stream())
        .toList();
  }

  @Override
  public boolean metricsKeyLabels() {
    return settings.metricsKeyLabels;
  }

  @Override
  public @Nullable String adminToken() {
    return settings.security.admin().token();
  }

  @Override
  public List<Counters> counters() {
    return workers.stream().map(Worker::counters).toList();
  }
}
