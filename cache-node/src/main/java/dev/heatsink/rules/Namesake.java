package dev.heatsink.rules;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Loop;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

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
  private CompletableFuture<?> asking = completedFuture(true);
  private boolean identified;
  private Standing standing = Standing.UNSURE;
  private @Nullable String rival;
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
      if (asking.isDone()) { // which also gives the identity back to an origin that has lost it
        asking = own.getOrSet(IDENTITY, identity).thenAccept(this::identify);
      }
      // The name stays taken while its server is down, so only the first answer is waited for.
      check =
          (identified ? completedFuture(true) : asking)
              .thenCompose(_ -> arbiter.get(field))
              .thenCompose(this::judge)
              .handle((_, failure) -> failure == null || giveBenefitOfDoubt());
    }
    return check;
  }

  private void identify(String found) {
    identity = found;
    identified = true;
  }

  private CompletableFuture<?> judge(String held) {
    boolean foreign = held.isEmpty() ? rival != null : !held.startsWith(identity + " ");
    // After a stall of the default origin, the rival has had no chance to beat.
    if (foreign && (!held.equals(rival) || loop.tick() - checkedAt > PERIOD_NANOS)) {
      standing = rival == null ? Standing.UNSURE : Standing.OTHER;
      rival = held;
      rivalSince = loop.tick();
    }
    if (foreign && checkedAt - rivalSince < RuleKeeper.LEASE_NANOS) {
      return completedFuture(true);
    }
    rival = null;
    standing = Standing.SAME;
    return arbiter.set(field, identity + " " + Long.toHexString(checkedAt));
  }

  // A failed check keeps the name as it stood, so that this origin's keys are served while the
  // default origin is down. A rival cannot renew its claim then, so its lease starts again.
  private boolean giveBenefitOfDoubt() {
    rivalSince = loop.tick();
    if (identified) {
      standing = rival == null ? Standing.SAME : Standing.OTHER;
    }
    return true;
  }
}
