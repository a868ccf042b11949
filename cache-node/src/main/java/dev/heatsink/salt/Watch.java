package dev.heatsink.salt;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.steer.Steering;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Looks after one salt: settles this node's adds, and anyone's once a second, and folds it when its
 * time has come. The admin loop owns it.
 */
final class Watch {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /** How long a node adds on the strength of one look at a salt. It is longer than a lease. */
  static final long TRUST_NANOS = 3 * SECOND;

  private static final long OPENING_NANOS = 5 * SaltKeeper.LEASE_NANOS;
  private static final long MANUAL_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final int COOL_SECONDS = 5;
  private static final long COOL_BATCHES_PER_SECOND = 100;
  private static final long LEAST_TTL_MILLIS = 5000;

  final Listed listed;

  private final Loop loop;
  private final Store store;
  private final Steering steering;
  private final Protocol protocol;
  private final long firstSeenAt;
  private CompletableFuture<?> visit = completedFuture(true);
  private long reviewedAt;
  private long openedAt;
  private long knownToAllAt;
  private long batches;
  private int coolSeconds;
  private boolean unlisted;
  private boolean over;

  Watch(Loop loop, Store store, Salt salt, Steering steering) {
    this.steering = steering;
    this.loop = loop;
    this.store = store;
    protocol = new Protocol(store);
    listed = new Listed(salt);
    firstSeenAt = loop.now();
    // A salt that is found open may have come back with an older state of the origin, and other
    // nodes' leases would then hide it. Only one that is seen before it opens has waited them out.
    knownToAllAt = firstSeenAt + TRUST_NANOS;
  }

  boolean isOver() {
    return over;
  }

  /**
   * Notes a reading of the registry that lacks the salt. Nodes that start now would not know it.
   */
  void missingFromRegistryAt(long sentAt) {
    unlisted |= openedAt != 0 && sentAt > openedAt;
  }

  /** Does what is due, unless the last visit is still under way. A failure waits for the next. */
  CompletableFuture<?> visit() {
    boolean reviewing = loop.now() - reviewedAt >= SECOND;
    if (visit.isDone() && (listed.dirty.getAndSet(false) || reviewing || openedAt == 0)) {
      long sentAt = loop.now();
      long adds = listed.unsettled.sum();
      visit =
          protocol
              .settle(listed.salt.key())
              .whenComplete((_, failure) -> listed.unsettled.add(failure == null ? -adds : 0))
              .thenCompose(ledger -> staysSalted(ledger, sentAt, reviewing))
              .thenCompose(stays -> stays ? completedFuture(true) : fold())
              .exceptionally(failure -> over = SaltException.isDenial(failure));
    }
    return visit;
  }

  private CompletableFuture<Boolean> staysSalted(
      Optional<Ledger> read, long sentAt, boolean reviewing) {
    Ledger ledger = read.filter(found -> found.salt().equals(listed.salt)).orElse(null);
    if (ledger == null
        || ledger.isSpent()
        || unlisted
        || (listed.salt.manual() && steering.course().endsSalt(listed.salt.key()))) {
      return completedFuture(false);
    }
    if (!ledger.areAll(Ledger.OPEN)) {
      knownToAllAt = firstSeenAt;
      return completedFuture(sentAt - firstSeenAt < OPENING_NANOS);
    }
    openedAt = openedAt == 0 ? loop.now() : openedAt;
    if (!reviewing) {
      return completedFuture(true);
    }
    boolean cool = hasCooled(ledger, sentAt);
    return Futures.all(
            Stream.of(listed.salt.key(), listed.salt.record()).map(key -> store.run("PTTL", key)))
        .thenApply(ttls -> {
          listed.expires = ttls.getFirst().integer() > 0;
          boolean stays = !cool && ttls.stream().allMatch(Watch::isFarFromExpiry);
          listed.openUntil =
              stays && sentAt >= knownToAllAt && steering.course().allowsSalt(listed.salt.key())
                  ? sentAt + TRUST_NANOS
                  : 0;
          return stays;
        });
  }

  /** A salt also stops paying when settling for readers costs more than it spreads. */
  private boolean hasCooled(Ledger ledger, long now) {
    long added = ledger.batches() - batches;
    long cost = listed.demands.sumThenReset() * (listed.salt.ways() + 2);
    boolean pays = added * SECOND / (now - reviewedAt) >= COOL_BATCHES_PER_SECOND && added >= cost;
    coolSeconds = pays ? 0 : coolSeconds + 1;
    batches = ledger.batches();
    reviewedAt = now;
    return coolSeconds > COOL_SECONDS
        && (!listed.salt.manual() || now - firstSeenAt > MANUAL_NANOS);
  }

  private CompletableFuture<Boolean> fold() {
    listed.openUntil = 0;
    return protocol.fold(listed.salt).thenApply(_ -> over = true);
  }

  private static boolean isFarFromExpiry(Reply ttl) {
    return ttl.integer() == -1 || ttl.integer() > LEAST_TTL_MILLIS;
  }
}
