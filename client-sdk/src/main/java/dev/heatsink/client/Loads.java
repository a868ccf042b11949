package dev.heatsink.client;

import dev.heatsink.core.resp.Reply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The callers that have missed a key and have a loader. For all who wait for one key, one flight
 * tries for the lease and watches for the value. The loop owns it.
 *
 * <p>A reply serves only those who came before its command was sent. A later caller may know of an
 * invalidation that the reply does not, so it waits for the next one.
 */
@SuppressWarnings("FutureReturnValueIgnored") // each step hands its failure to the waiters
final class Loads {
  private static final long FIRST_PAUSE_MILLIS = 4;
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** What a caller gets: the value, or else a lease, which it must {@link #finish}. */
  record Turn(Value value, @Nullable Lease lease) {}

  private record Waiter(
      long serial, Lease.Terms terms, long deadline, CompletableFuture<Turn> turn) {}

  private final Engine engine;
  private final Router router;
  private final NearCache near;
  private final Map<String, Flight> flights = new HashMap<>();
  private long arrivals;

  Loads(Engine engine, Router router, NearCache near) {
    this.engine = engine;
    this.router = router;
    this.near = near;
  }

  CompletableFuture<Turn> join(String key, Lease.Terms terms) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(terms.loadTimeout());
    Waiter waiter = new Waiter(++arrivals, terms, deadline, new CompletableFuture<>());
    boolean first = !flights.containsKey(key);
    Flight flight = flights.computeIfAbsent(key, Flight::new);
    flight.waiters.add(waiter);
    if (first && terms.absence() > 0) {
      flight.look(); // a node can answer that from copies, which suits a hot absent key
    } else if (first) {
      flight.acquire(terms);
    }
    return waiter.turn;
  }

  /** Ends a lease with its loader's result, or with null if that failed. It never fails. */
  CompletableFuture<Boolean> finish(Lease lease, @Nullable Value result) {
    long served = arrivals;
    return (result == null ? lease.release() : lease.store(result))
        .exceptionally(_ -> false)
        .thenApply(stands -> {
          near.forget(lease.key);
          Flight flight = flights.get(lease.key);
          if (flight != null) {
            if (stands && result != null) {
              flight.serve(result, served);
            }
            flight.wake();
          }
          return stands;
        });
  }

  void close() {
    List.copyOf(flights.values())
        .forEach(flight -> flight.fail(new HeatsinkException(Engine.CLOSED)));
  }

  /** Always has one step under way, a request or a pause, until it finds nobody waiting. */
  private final class Flight {
    private final String key;
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private @Nullable Future<?> pause;

    Flight(String key) {
      this.key = key;
    }

    void look() {
      pause = null;
      if (hasLanded()) {
        return;
      }
      long served = arrivals;
      Request request =
          Request.of(Request.Kind.READ, "GET", key)
              .followedBy("HGET", LeaseKey.of(key), Lease.FIELD);
      router
          .send(request)
          .whenComplete((reply, failure) -> {
            if (failure == null) {
              onLook(request, Value.of(reply), served);
            } else {
              fail(failure);
            }
          });
    }

    private void onLook(Request request, Value value, long served) {
      Reply holder = request.second();
      boolean remembered = value.isAbsent() && holder.text().equals(Lease.ABSENT);
      near.onReply(key, new NearEntry.Reading(value, remembered, request.source(), request.sentAt));
      if (remembered || !value.isAbsent()) {
        serve(value, served);
        look();
      } else if (holder.isError()) {
        fail(new HeatsinkException(Wire.text(holder)));
      } else if (!holder.isNil()) {
        pause();
      } else if (!hasLanded()) {
        acquire(waiters.element().terms);
      }
    }

    void acquire(Lease.Terms terms) {
      Lease lease = new Lease(engine, router, key, terms);
      lease
          .acquire()
          .whenComplete((held, failure) -> {
            if (failure == null && held) {
              lead(lease, terms);
            } else if (failure == null) {
              look();
            } else if (Engine.cause(failure) instanceof UnknownOutcomeException) {
              lease.release();
              pause();
            } else {
              fail(failure);
            }
          });
    }

    private void lead(Lease lease, Lease.Terms terms) {
      Waiter leader = waiters.peek();
      if (leader != null && leader.terms.equals(terms)) {
        waiters.remove().turn.complete(new Turn(Value.ABSENT, lease));
      } else {
        lease.release();
      }
      pause();
    }

    private void pause() {
      if (!hasLanded()) {
        pause = engine.after(pauseMillis, this::look);
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, 2 * pauseMillis);
      }
    }

    void wake() {
      if (pause != null && pause.cancel(false)) {
        look();
      }
    }

    void serve(Value value, long lastSerial) {
      Turn turn = new Turn(value, null);
      while (!waiters.isEmpty() && waiters.element().serial <= lastSerial) {
        waiters.remove().turn.complete(turn);
      }
    }

    void fail(Throwable failure) {
      flights.remove(key, this);
      while (!waiters.isEmpty()) {
        waiters.remove().turn.completeExceptionally(failure);
      }
    }

    /** Turns away those who have waited too long, and ends the flight if nobody is left. */
    private boolean hasLanded() {
      long now = System.nanoTime();
      waiters.removeIf(waiter -> now - waiter.deadline >= 0 && timeOut(waiter));
      if (waiters.isEmpty()) {
        flights.remove(key, this);
      }
      return waiters.isEmpty();
    }

    private boolean timeOut(Waiter waiter) {
      return waiter.turn.completeExceptionally(
          new HeatsinkException(
              "waited " + waiter.terms.loadTimeout() + " ms for another loader (loadTimeout)"));
    }
  }
}
