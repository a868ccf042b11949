package dev.heatsink.client;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The right to load one key: a hash beside the value, whose one field names its holder. Writers
 * delete it, and a loader stores only while it still holds it. The loop owns it.
 *
 * <pre>
 * loader  takes the lease ── reads v1 ─────────────────────────── stores: refused
 * writer                         writes v2 ── deletes key and lease
 * </pre>
 */
@SuppressWarnings("FutureReturnValueIgnored") // a lease that cannot be ended expires
final class Lease {
  static final String FIELD = "holder";

  /** In place of a holder: a loader found nothing, and the lease's TTL is how long that stands. */
  static final String ABSENT = "absent";

  private static final long RETRY_MILLIS = 50;
  private static final String PROCESS = UUID.randomUUID() + ":";
  private static final AtomicLong SERIAL = new AtomicLong();

  /** A cache's settings for loading, in milliseconds. Zero turns the first two off. */
  record Terms(long ttl, long absence, long lease, long loadTimeout) {}

  final String key;
  private final Engine engine;
  private final Router router;
  private final Terms terms;
  private final String leaseKey;
  private final String token = PROCESS + SERIAL.incrementAndGet();
  private @Nullable Future<?> renewal;
  private @Nullable Request lastRenewal;
  private long heldAt;
  private boolean ended;
  private boolean counted;

  Lease(Engine engine, Router router, String key, Terms terms) {
    this.engine = engine;
    this.router = router;
    this.key = key;
    this.terms = terms;
    leaseKey = LeaseKey.of(key);
  }

  /** Gives whether it is now held. It is not, if another holds it or the key has a value. */
  CompletableFuture<Boolean> acquire() {
    // A script does not roll back. The first PEXPIRE stops a user who may not end the lease.
    List<String> expire = expire(terms.lease);
    return guarded("", List.of(List.of("GET", key), expire, hold(token), expire))
        .thenApply(reply -> {
          boolean held = ran(reply) && reply.elements().getFirst().isNil();
          if (held) {
            heldAt = System.nanoTime();
            setCounted(true);
            renewAfter(period());
          } else if (ran(reply)) {
            release();
          }
          return held;
        });
  }

  /** Ends the lease with its loader's result, and gives whether that is the key's state now. */
  CompletableFuture<Boolean> store(Value value) {
    if (value.isAbsent() && terms.absence == 0) {
      return release();
    }
    // NX leaves alone what a client that knows nothing of leases has written meanwhile. The SET
    // comes first, since only a script's first write is held to the origin's memory limit.
    List<List<String>> commands =
        value.isAbsent()
            ? List.of(hold(ABSENT), expire(terms.absence))
            : List.of(Store.set(key, value, terms.ttl, "NX"), List.of("DEL", leaseKey));
    return end(commands)
        .thenApply(reply -> ran(reply) && !reply.elements().getFirst().isNil())
        .whenComplete((_, failure) -> {
          if (failure != null) { // or the key would stay blocked until the lease expires
            release();
          }
        });
  }

  /** Gives whether it was still held. */
  CompletableFuture<Boolean> release() {
    return end(List.of(List.of("DEL", leaseKey))).thenApply(Lease::ran);
  }

  private CompletableFuture<Reply> end(List<List<String>> commands) {
    ended = true;
    cancelRenewal();
    return guarded(token, commands).whenComplete((_, _) -> setCounted(false));
  }

  /** Its loader is a call under way, for as long as the lease is kept up. */
  private void setCounted(boolean counts) {
    if (counts != counted) {
      counted = counts;
      engine.countUnderWay(counts ? 1 : -1);
    }
  }

  private long period() {
    return Math.max(1, terms.lease / 3);
  }

  private void renewAfter(long millis) {
    cancelRenewal();
    if (!ended && !router.isClosed()) {
      renewal = engine.after(millis, this::renew);
    }
  }

  private void cancelRenewal() {
    if (renewal != null) {
      renewal.cancel(false);
    }
  }

  private void renew() {
    renewal = null;
    if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - heldAt) >= terms.loadTimeout) {
      setCounted(false);
      return; // the loader may hang for ever, and others must get their turn
    }
    renewAfter(period());
    guard(token)
        .run(this::sendRenewal, List.of(expire(terms.lease)))
        .whenComplete((reply, failure) -> {
          if (failure != null) {
            renewAfter(Math.min(RETRY_MILLIS, period()));
          } else if (!ran(reply)) {
            ended = true;
            setCounted(false);
          }
        });
  }

  /** A renewal does not wait for the last one, and avoids a node that still has that. */
  private CompletableFuture<Reply> sendRenewal(byte[] frame) {
    Request request = write(frame);
    if (lastRenewal != null && !lastRenewal.result.isDone()) {
      request.failedAt(lastRenewal.source().peer);
    }
    lastRenewal = request;
    return router.send(request);
  }

  private CompletableFuture<Reply> guarded(String holder, List<List<String>> commands) {
    return guard(holder).run(frame -> router.send(write(frame)), commands);
  }

  private Guard guard(String holder) {
    return new Guard(leaseKey, FIELD, holder, List.of(key));
  }

  private Request write(byte[] frame) {
    return new Request(Request.Kind.WRITE, key, frame, null);
  }

  private List<String> hold(String holder) {
    return List.of("HSET", leaseKey, FIELD, holder);
  }

  private List<String> expire(long millis) {
    return List.of("PEXPIRE", leaseKey, Long.toString(millis));
  }

  private static boolean ran(Reply reply) {
    return reply.type() == '*';
  }
}
