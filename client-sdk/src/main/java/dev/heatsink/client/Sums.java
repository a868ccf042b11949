package dev.heatsink.client;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Combines increments. Each target has one command in flight, and what arrives meanwhile is summed
 * for the next. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a command's outcome goes to its batch
final class Sums {
  private static final long SALTED_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How increments travel. Those of different ways are never combined. */
  enum Way {
    /** The caller needs no total, so the node may salt. */
    ADD,
    /** Totals are worked out from the sum's. With one sign, none can be out of range. */
    UP,
    DOWN
  }

  /** What is incremented, and by which command. The TTL is in milliseconds, or zero. */
  record Target(String command, String key, @Nullable String field, long ttl, Way way) {}

  private static final class Batch {
    final CompletableFuture<Reply> reply = new CompletableFuture<>();
    long sum;
  }

  private final Engine engine;
  private final Router router;
  private final NearCache near;
  private final Expiries expiries;
  private final Meters meters;

  /** A target is here while it has a command in flight or about to be, with its unsent batches. */
  private final Map<Target, Deque<Batch>> unsent = new HashMap<>();

  private final Map<String, Long> saltedUntil = new HashMap<>();

  Sums(Engine engine, Router router, NearCache near, Expiries expiries, Meters meters) {
    this.engine = engine;
    this.router = router;
    this.near = near;
    this.expiries = expiries;
    this.meters = meters;
  }

  /** Completes when the command that holds this increment has been acknowledged. */
  CompletableFuture<Reply> add(Target target, long delta) {
    return join(target, delta).reply;
  }

  /** Gives the total that this increment would have got alone. */
  CompletableFuture<Long> addAndGet(Target target, long delta) {
    Batch batch = join(target, delta);
    long throughThis = batch.sum;
    return batch.reply.thenApply(total -> Wire.total(total) - (batch.sum - throughThis));
  }

  void sweep() {
    long now = System.nanoTime();
    saltedUntil.values().removeIf(until -> now - until >= 0);
  }

  private Batch join(Target target, long delta) {
    Deque<Batch> batches = unsent.get(target);
    if (batches == null) {
      batches = new ArrayDeque<>(1);
      unsent.put(target, batches);
      sendSoon(target, batches);
    }
    Batch batch = batches.peekLast();
    if (batch == null || overflows(batch.sum, delta)) {
      batch = new Batch();
      batches.add(batch);
    }
    batch.sum += delta;
    return batch;
  }

  private static boolean overflows(long sum, long delta) {
    return delta > 0 ? sum > Long.MAX_VALUE - delta : sum < Long.MIN_VALUE - delta;
  }

  /** Goes behind the calls that are already queued for the loop, so that they can join. */
  private void sendSoon(Target target, Deque<Batch> batches) {
    engine.loop().execute(() -> send(target, batches));
  }

  private void send(Target target, Deque<Batch> batches) {
    Batch batch = batches.poll();
    if (batch == null) {
      unsent.remove(target);
      return;
    }
    router
        .send(request(target, Long.toString(batch.sum)))
        .whenComplete((reply, failure) -> {
          near.forget(target.key);
          if (failure == null) {
            onAcknowledged(target, batch, reply);
          } else {
            if (target.ttl > 0 && failure instanceof UnknownOutcomeException) {
              expiries.mend(target.key, target.ttl);
            }
            batch.reply.completeExceptionally(failure);
          }
          sendSoon(target, batches);
        });
  }

  private void onAcknowledged(Target target, Batch batch, Reply reply) {
    noteSalt(target.key, reply);
    if (target.ttl == 0) {
      batch.reply.complete(reply);
    } else if (reply.type() == ':' && reply.integer() == batch.sum) { // the key may be new
      expiries.give(target.key, target.ttl).thenRun(() -> batch.reply.complete(reply));
    } else {
      expiries.check(target.key, target.ttl);
      batch.reply.complete(reply);
    }
  }

  private Request request(Target target, String sum) {
    byte[] command;
    if (target.field == null) {
      command = Resp.command(target.command, target.key, sum);
    } else if (target.command.equals("ZINCRBY")) {
      command = Resp.command(target.command, target.key, sum, target.field);
    } else {
      command = Resp.command(target.command, target.key, target.field, sum);
    }
    boolean add = target.way == Way.ADD;
    Long until = add ? saltedUntil.get(target.key) : null;
    boolean salted = until != null && System.nanoTime() - until < 0;
    return new Request(
        add ? Kind.ADD : Kind.WRITE,
        target.key,
        salted ? Request.ANY_NODE : HashSlot.of(target.key),
        command,
        null);
  }

  private void noteSalt(String key, Reply reply) {
    if (reply.type() == '+' && reply.text().equals("SALTED")) {
      meters.saltedAdd.run();
      saltedUntil.put(key, System.nanoTime() + SALTED_NANOS);
    }
  }
}
