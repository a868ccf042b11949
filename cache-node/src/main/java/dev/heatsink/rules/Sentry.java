package dev.heatsink.rules;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.RuleCopy.Glance;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one copy of the rules, puts it right, and earns the node's lease on its origin. The admin
 * loop owns it.
 *
 * <p>A move is written to the origin that its keys leave before it takes effect, so that origin's
 * copy is enough to go by, unless the origin has lost writes. A copy therefore carries the run of
 * the server in which it was compared with all other origins'. After a flush, an eviction, a
 * restart or a failover that mark is wrong, and the copy counts only together with the others.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Sentry {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long URGENT_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(40);
  private static final long DENIED_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);

  private enum Enrolled {
    YES,
    REFUSED,
    NOT_TRIED
  }

  final RuleCopy copy;
  private final RuleKeeper keeper;
  private final String origin;
  private CompletableFuture<?> visit = completedFuture(true);
  private Head stored = Head.NONE;
  private @Nullable String problem;
  private long visitedAt;
  private long readAt;
  private long doubtedAt;
  private long leasedUntil;
  private boolean unreadable;
  private boolean denied;
  private boolean stowaway;

  Sentry(RuleKeeper keeper, RuleCopy copy) {
    this.keeper = keeper;
    this.copy = copy;
    origin = copy.origin().name();
  }

  void visitIfDue() {
    boolean behind = stored.version() < keeper.version() || doubtedAt != 0;
    boolean urgent = leasedUntil == 0 || (problem == null && (behind || mustEnrol()));
    long period = denied ? DENIED_PERIOD_NANOS : urgent ? URGENT_PERIOD_NANOS : PERIOD_NANOS;
    if (keeper.loop.now() - visitedAt >= period) {
      visit();
    }
  }

  /** Starts a visit unless one is under way, and completes when it is over. It never fails. */
  CompletableFuture<?> visit() {
    if (visit.isDone()) {
      long sentAt = keeper.loop.tick();
      visitedAt = sentAt;
      visit =
          enrol()
              .thenCompose(enrolled -> read(sentAt, enrolled))
              .handle((_, failure) -> {
                conclude(failure);
                return true;
              });
    }
    return visit;
  }

  long storedVersion() {
    return stored.version();
  }

  /** Returns when the last reading that was answered had been sent. */
  long readAt() {
    return readAt;
  }

  long leasedUntil() {
    return leasedUntil;
  }

  @Nullable String problem() {
    return problem;
  }

  /** Returns whether it has yet to be compared with the other origins' copies. */
  boolean isDoubted() {
    return doubtedAt != 0;
  }

  boolean isDenied() {
    return denied;
  }

  boolean isUnreadable() {
    return unreadable;
  }

  /** Returns whether the node holds a lease although it could not enrol, unknown to the mover. */
  boolean isStowaway() {
    return stowaway && keeper.loop.now() < leasedUntil;
  }

  /** Throws unless the last visit has shown the node's rules to be the latest. */
  void requireCurrent() {
    RuleException.require(
        problem == null && !isDoubted() && keeper.loop.tick() < leasedUntil,
        "the rules cannot be established: " + (problem == null ? "an origin is slow" : problem));
  }

  private boolean mustEnrol() {
    Move move = keeper.rules().underWay();
    return move != null
        && keeper.hasSeveralOrigins()
        && List.of(move.from(), move.to(), NamedOrigin.DEFAULT).contains(origin);
  }

  private CompletableFuture<Enrolled> enrol() {
    return mustEnrol()
        ? keeper
            .enrol(copy)
            .handle((_, failure) -> failure == null ? Enrolled.YES : Enrolled.REFUSED)
        : completedFuture(Enrolled.NOT_TRIED);
  }

  private CompletableFuture<?> read(long sentAt, Enrolled enrolled) {
    return copy.glance()
        .thenCompose(glance -> {
          // Asked afterwards, so that a restart in between counts against the copy.
          CompletableFuture<String> run =
              keeper.hasSeveralOrigins() ? copy.serverRun() : completedFuture("");
          return catchUp(glance.head())
              .thenCompose(_ -> run)
              .thenCompose(server -> judge(glance, server, sentAt, enrolled));
        });
  }

  private CompletableFuture<?> catchUp(Head seen) {
    boolean known = seen.equals(keeper.edition().head()) || seen.version() < keeper.version();
    return known
        ? completedFuture(true)
        : copy.fetch().thenAccept(found -> keeper.consider(found, copy.isArbiter()));
  }

  private CompletableFuture<?> judge(Glance glance, String server, long sentAt, Enrolled enrolled) {
    stored = glance.head();
    readAt = sentAt;
    boolean vouched = server.isEmpty() || server.equals(glance.vouchedFor());
    doubtedAt = vouched ? 0 : doubtedAt == 0 ? keeper.loop.tick() : doubtedAt;
    long othersReadAt = keeper.othersReadAt(origin);
    long trueAt = vouched ? sentAt : Math.min(sentAt, othersReadAt);
    if (trueAt > 0 && !(mustEnrol() && enrolled == Enrolled.NOT_TRIED)) {
      leasedUntil = Math.max(leasedUntil, trueAt + RuleKeeper.LEASE_NANOS);
      stowaway = enrolled == Enrolled.REFUSED;
    }
    List<String> silent = vouched ? List.of() : keeper.silentOthers(origin);
    problem =
        silent.isEmpty()
            ? null
            : "it is new or may have lost writes, and no rules can be read from "
                + silent.getFirst();

    boolean vouching = !vouched && othersReadAt > doubtedAt;
    RuleCopy.Edition own = keeper.edition();
    if (!vouching && stored.equals(own.head())) {
      return completedFuture(true);
    }
    return copy.write(stored, own, vouching ? server : "")
        .exceptionally(_ -> false)
        .thenAccept(won -> {
          stored = won ? own.head() : stored;
          doubtedAt = won && vouching ? 0 : doubtedAt;
        });
  }

  private void conclude(@Nullable Throwable failure) {
    unreadable = failure != null;
    denied = failure != null && !keeper.hasSeveralOrigins() && isRefusal(failure);
    if (failure != null) {
      problem = Failures.describe(failure);
    }
    // A node with one origin takes part in no move. It needs the rules once, if it may have them.
    if (!keeper.hasSeveralOrigins() && (failure == null || denied)) {
      leasedUntil = Long.MAX_VALUE;
    } else if (failure != null
        && !keeper.hasSeveralOrigins()
        && Failures.unwrap(failure) instanceof RuleException) {
      leasedUntil = 0; // there are rules, and they cannot be understood
    }
    keeper.publish();
  }

  private static boolean isRefusal(Throwable failure) {
    return Failures.unwrap(failure) instanceof LinkException refusal
        && refusal
            .reason()
            .matches("(?s)(NOPERM|NOAUTH|WRONGPASS|DENIED|MOVED|ERR unknown command) .*");
  }
}
