package dev.heatsink.rules;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.RuleCopy.Edition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node's rules: it takes the highest version that any origin has, never goes back, and
 * tells the node's loops. A {@link Sentry} for each copy reads it, and puts it right. The admin
 * loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class RuleKeeper {
  /** How often {@link #tick} should run. */
  public static final Duration PERIOD = Duration.ofMillis(25);

  /** How long a reading of the rules can be relied on, from when it was sent. */
  public static final long LEASE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** After this long, a fence's mover is taken for dead, and any node lifts it. */
  static final long LONGEST_FENCE_NANOS = TimeUnit.SECONDS.toNanos(6);

  private static final Logger LOG = LoggerFactory.getLogger(RuleKeeper.class);
  private static final int TRIES = 5;

  final Loop loop;
  private final List<Warden> wardens;
  private final String run;
  private final String address;
  private final List<Sentry> sentries = new ArrayList<>();
  private final Map<String, Namesake> namesakes = new LinkedHashMap<>();
  private final boolean hasSeveralOrigins;
  private Edition edition = new Edition(Head.NONE, Rules.NONE);
  private volatile KeyMap map = KeyMap.NONE;
  private @Nullable String problem;
  private long adoptedAt;
  private long confirmed;
  private long beat;

  /**
   * Makes a keeper that has read nothing yet.
   *
   * @param couriers one for each origin, the default one first
   * @param run tells this process from any other
   */
  public RuleKeeper(
      Loop loop,
      Map<NamedOrigin, Courier> couriers,
      List<Warden> wardens,
      String run,
      String address) {
    this.loop = loop;
    this.wardens = wardens;
    this.run = run;
    this.address = address;
    hasSeveralOrigins = couriers.size() > 1;
    couriers.forEach((origin, courier) ->
        RuleCopy.of(origin, courier).forEach(copy -> sentries.add(new Sentry(this, copy))));
    names()
        .skip(1)
        .forEach(
            name -> namesakes.put(name, new Namesake(loop, copies(name).getFirst(), arbiter())));
  }

  public void tick() {
    loop.tick();
    namesakes.values().forEach(Namesake::check);
    inUse().forEach(Sentry::visitIfDue);
    Move move = rules().underWay();
    boolean fenced = move != null && move.phase() == Move.Phase.FENCED;
    if (move != null && fenced && loop.now() - adoptedAt > LONGEST_FENCE_NANOS) {
      adoptedAt = loop.now() - LONGEST_FENCE_NANOS + LEASE_NANOS / 4;
      change(rules -> move.equals(rules.underWay()) ? lift(rules, move) : rules);
    }
  }

  /** Reads every copy. It never fails. */
  public CompletableFuture<?> readAll() {
    return Futures.allOf(
            Stream.concat(
                inUse().map(Sentry::visit), namesakes.values().stream().map(Namesake::check)))
        .thenRun(this::publish);
  }

  /** Any thread may call this. */
  public KeyMap map() {
    return map;
  }

  public Rules rules() {
    return edition.rules();
  }

  public long version() {
    return edition.head().version();
  }

  /** Returns why some origin's keys are being refused, or null if none are. */
  public @Nullable String problem() {
    return problem;
  }

  /** Returns why this origin's keys are being refused, or null if they are not. */
  public @Nullable String problem(String origin) {
    Ruling.Lease lease = lease(origin);
    return loop.tick() < lease.until() || lease.problem() == null ? null : describe(origin, lease);
  }

  /** Returns whether the node serves without the rules, because it may not read them. */
  public boolean isDenied() {
    return sentries.getFirst().isDenied();
  }

  /** Returns the copy that changes are made to first, and beside which moves report. */
  public RuleCopy arbiter() {
    return sentries.getFirst().copy;
  }

  /** Returns the copies that an origin has. */
  public List<RuleCopy> copies(String origin) {
    return of(origin).map(sentry -> sentry.copy).toList();
  }

  /** Returns whether each of an origin's copies has been seen with at least this version. */
  public boolean isStored(long version, String origin) {
    return of(origin).allMatch(sentry -> sentry.storedVersion() >= version);
  }

  /** Changes the rules by compare-and-set, and gives the version that has the change. */
  public CompletableFuture<Long> change(UnaryOperator<Rules> change) {
    return change(change, TRIES);
  }

  private CompletableFuture<Long> change(UnaryOperator<Rules> change, int tries) {
    Sentry arbiter = sentries.getFirst();
    return arbiter
        .visit()
        .thenCompose(_ ->
            arbiter.isDoubted()
                ? readAll()
                    .thenCompose(_ -> readAll())
                    .thenCompose(_ -> arbiter.visit().thenApply(_ -> true))
                : completedFuture(true))
        .thenCompose(_ -> {
          arbiter.requireCurrent();
          Edition next = new Edition(edition.head().next(), change.apply(rules()));
          if (next.rules().equals(rules())) {
            return completedFuture(version());
          }
          RuleException.require(tries > 0, "the rules are changing too fast; try again");
          return arbiter
              .copy
              .write(edition.head(), next, "")
              .thenCompose(won -> won ? spread(next) : change(change, tries - 1));
        });
  }

  private CompletableFuture<Long> spread(Edition next) {
    consider(next, false);
    readAll();
    return completedFuture(next.head().version());
  }

  private static Rules lift(Rules rules, Move move) {
    LOG.warn("Lifting the fence of a move whose mover is silent");
    return rules.withMove(move.in(Move.Phase.COPYING, ""));
  }

  Edition edition() {
    return edition;
  }

  boolean hasSeveralOrigins() {
    return hasSeveralOrigins;
  }

  /** Takes an edition if it is later, or if it is the arbiter's for a version that has two. */
  void consider(Edition found, boolean fromArbiter) {
    long ahead = found.head().version() - version();
    if (ahead > 0 || (ahead == 0 && fromArbiter && !found.head().equals(edition.head()))) {
      edition = found;
      map = new KeyMap(found.rules());
      adoptedAt = loop.now();
      publish();
    }
  }

  /** Returns a time after which every other origin has been read. */
  long othersReadAt(String origin) {
    return names()
        .filter(other -> !other.equals(origin))
        .mapToLong(other -> of(other).mapToLong(Sentry::readAt).max().orElse(0))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Returns the other origins that do not answer, with the reasons. */
  List<String> silentOthers(String origin) {
    return names()
        .filter(other -> !other.equals(origin) && of(other).allMatch(Sentry::isUnreadable))
        .map(other -> "'" + other + "' (" + lease(other).problem() + ")")
        .toList();
  }

  CompletableFuture<?> enrol(RuleCopy copy) {
    return copy.set(Enrolment.FIELD_PREFIX + run, new Enrolment(address, confirmed, ++beat).text());
  }

  /** Tells the loops how things stand. */
  void publish() {
    Map<String, Ruling.Lease> leases = new LinkedHashMap<>();
    names().forEach(name -> leases.put(name, lease(name)));
    Move move = rules().underWay();
    boolean fenced = move != null && holdsBack(move);
    Ruling ruling = new Ruling(map, fenced, leases);
    long version = version();
    Futures.allOf(wardens.stream().map(warden -> warden.tell(ruling)))
        .thenRunAsync(() -> confirmed = Math.max(confirmed, version), loop.executor());
    report(leases);
  }

  // The mover waits only for nodes that have enrolled. One that could not would miss the fence, so
  // it holds the keys back for the whole move.
  private boolean holdsBack(Move move) {
    return move.phase() == Move.Phase.FENCED
        || (hasSeveralOrigins
            ? of(move.from()).anyMatch(Sentry::isStowaway)
            : !move.mover().isEmpty());
  }

  private void report(Map<String, Ruling.Lease> leases) {
    String before = problem;
    problem =
        map.origins().stream()
            .map(name -> describe(name, leases.get(name)))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    boolean matters = hasSeveralOrigins || !map.isAllAtHome();
    if (problem != null && before == null && matters) {
      LOG.warn("Refusing some keys: {}", problem);
    } else if (problem == null && before != null && matters) {
      LOG.info("The rules are established, at version {}", version());
    }
  }

  private @Nullable String describe(String origin, Ruling.@Nullable Lease lease) {
    if (lease == null) {
      return "the rules name an origin '" + origin + "' that is not in this node's settings";
    }
    return lease.problem() == null || loop.now() < lease.until()
        ? null
        : "the rules cannot be established for origin '" + origin + "': " + lease.problem();
  }

  private Ruling.Lease lease(String origin) {
    Ruling.Lease earned = earnedLease(origin);
    Namesake namesake = namesakes.get(origin);
    return switch (namesake == null ? Namesake.Standing.SAME : namesake.standing()) {
      case SAME -> earned;
      case UNSURE -> new Ruling.Lease(0, earned.problem());
      case OTHER ->
          new Ruling.Lease(
              0, "other nodes mean another server by that name; compare their origins");
    };
  }

  private Ruling.Lease earnedLease(String origin) {
    List<Sentry> all = of(origin).toList();
    return new Ruling.Lease(
        all.stream().mapToLong(Sentry::leasedUntil).max().orElse(0),
        all.isEmpty() || all.stream().anyMatch(sentry -> sentry.problem() == null)
            ? null
            : all.getFirst().problem());
  }

  private Stream<String> names() {
    return sentries.stream().map(sentry -> sentry.copy.origin().name()).distinct();
  }

  private Stream<Sentry> of(String origin) {
    return inUse().filter(sentry -> sentry.copy.origin().name().equals(origin));
  }

  private Stream<Sentry> inUse() {
    return sentries.stream().filter(sentry -> sentry.copy.isInUse());
  }
}
