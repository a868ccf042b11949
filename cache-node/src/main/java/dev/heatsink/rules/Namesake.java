package dev.heatsink.rules;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Loop;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Sees that a named origin is the server that other nodes mean by that name. Addresses cannot tell,
 * so the origin gets a random identity, and the nodes that use it keep writing that to the default
 * origin. Another identity is taken up only once they have stopped. The admin loop owns it.
 */
final class Namesake {
  /** What is known of the origin. */
  enum Standing {
    UNSURE,
    SAME,
    OTHER
  }

  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final String IDENTITY = "identity";

  private final Loop loop;
  private final RuleCopy own;
  private final RuleCopy arbiter;
  private final String field;
  private CompletableFuture<?> check = completedFuture(true);
  private String identity = UUID.randomUUID().toString();
  private Standing standing = Standing.UNSURE;
  private String rival = "";
  private long rivalSince;
  private long checkedAt;

  Namesake(Loop loop, RuleCopy own, RuleCopy arbiter) {
    this.loop = loop;
    this.own = own;
    this.arbiter = arbiter;
    field = "origin:" + own.origin().name();
  }

  Standing standing() {
    return standing;
  }

  /** Starts a check if one is due, and completes when it is over. It never fails. */
  CompletableFuture<?> check() {
    if (check.isDone() && loop.now() - checkedAt >= PERIOD_NANOS) {
      checkedAt = loop.now();
      check =
          own.getOrSet(IDENTITY, identity) // which gives it back to an origin that has lost it
              .thenApply(found -> identity = found)
              .thenCompose(known -> arbiter.get(field))
              .thenCompose(this::judge)
              .handle((done, failure) -> failure == null || giveBenefitOfDoubt());
    }
    return check;
  }

  private CompletableFuture<?> judge(String held) {
    boolean foreign = !held.isEmpty() && !held.startsWith(identity + " ");
    if (foreign && !held.equals(rival)) {
      standing = rival.isEmpty() ? Standing.UNSURE : Standing.OTHER;
      rival = held;
      rivalSince = loop.tick();
    }
    if (foreign && checkedAt - rivalSince < RuleKeeper.LEASE_NANOS) {
      return completedFuture(true);
    }
    rival = "";
    standing = Standing.SAME;
    return arbiter.set(field, identity + " " + Long.toHexString(checkedAt));
  }

  // An origin's keys must not depend on the default origin being up.
  private boolean giveBenefitOfDoubt() {
    standing = rival.isEmpty() ? Standing.SAME : Standing.OTHER;
    return true;
  }
}
