package dev.heatsink.steer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.heatsink.core.link.Failures;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Courier;
import dev.heatsink.steer.Order.Subject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Takes operators' orders, and keeps the node's {@link Steering} and the origin's record of the
 * tier's orders in step. The admin loop owns it.
 */
public final class Helm {
  /** How often {@link #tick} should run. */
  public static final Duration PERIOD = Duration.ofSeconds(1);

  private static final int SLOT = HashSlot.of(Steering.KEY);
  private static final int TICKS_PER_RENEWAL = 3600;
  private static final int TICKS_AFTER_DENIAL = 30;
  private static final int MOST_TRIES = 16;

  private final Steering steering;
  private final OrderStore store;
  private Orders ofNode = Orders.NONE;
  private Orders ofTier = Orders.NONE;
  private List<List<Order>> shown = List.of(List.of(), List.of());

  /** The last of the exchanges with the origin, which run one at a time. It never fails. */
  private CompletableFuture<?> latest = completedFuture(true);

  private @Nullable String problem;
  private long ticks;
  private long restUntil;
  private long renewAt;

  public Helm(Steering steering, Courier courier, String tier) {
    this.steering = steering;
    store = new OrderStore(command -> courier.ask(SLOT, command), tier);
  }

  public Course course() {
    return steering.course();
  }

  /** Returns why the node may not know the tier's latest orders, or null if it does. */
  public @Nullable String problem() {
    return problem;
  }

  /** Ends the orders that have expired, and looks for new ones. It never fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // the outcome is problem()
  public CompletableFuture<?> tick() {
    show();
    if (++ticks >= restUntil && latest.isDone()) {
      changeTier(UnaryOperator.identity());
    }
    return latest;
  }

  /** Gives an order to the tier, or with {@code here} to this node, which needs no origin. */
  public CompletableFuture<?> give(Order order, boolean here) {
    return change(orders -> orders.with(order, now()), here);
  }

  /** Takes an order back from where {@link #give} has put it. */
  public CompletableFuture<?> clear(Subject subject, boolean here) {
    return change(orders -> orders.without(subject, now()), here);
  }

  private CompletableFuture<?> change(UnaryOperator<Orders> change, boolean here) {
    if (!here) {
      return changeTier(change);
    }
    return completedFuture(ofNode)
        .thenApply(change)
        .thenAccept(changed -> {
          ofNode = changed;
          show();
        });
  }

  private CompletableFuture<?> changeTier(UnaryOperator<Orders> change) {
    CompletableFuture<?> outcome = latest.thenCompose(_ -> attempt(change, MOST_TRIES));
    latest = outcome.exceptionally(_ -> null);
    return outcome;
  }

  private CompletableFuture<Boolean> attempt(UnaryOperator<Orders> change, int tries) {
    if (tries == 0) {
      return failedFuture(new IllegalStateException("others keep changing them; try again"));
    }
    return store
        .read()
        .whenComplete((_, failure) -> note(failure))
        .thenCompose(stored -> reconcile(stored, change))
        .thenCompose(done -> done ? completedFuture(true) : attempt(change, tries - 1));
  }

  /** Learns what the origin has, and writes back what it lacks, together with the change. */
  private CompletableFuture<Boolean> reconcile(
      OrderStore.Stored stored, UnaryOperator<Orders> change) {
    steering.setStored(stored.exists());
    ofTier = ofTier.merge(stored.orders(), now());
    show();
    Orders next = change.apply(ofTier);
    if (next.equals(stored.orders()) && (next.equals(Orders.NONE) || ticks < renewAt)) {
      return completedFuture(true);
    }
    return store
        .replace(stored, next)
        .thenApply(replaced -> {
          if (replaced) {
            ofTier = next;
            renewAt = ticks + TICKS_PER_RENEWAL;
            steering.setStored(true);
            show();
          }
          return replaced;
        });
  }

  private void note(@Nullable Throwable failure) {
    Throwable cause = failure == null ? null : Failures.unwrap(failure);
    problem = cause == null ? null : cause.getMessage();
    restUntil = cause instanceof OrderStore.Denied ? ticks + TICKS_AFTER_DENIAL : 0;
  }

  private void show() {
    List<List<Order>> standing = List.of(ofNode.standingAt(now()), ofTier.standingAt(now()));
    if (!standing.equals(shown)) {
      shown = standing;
      steering.show(standing.get(0), standing.get(1));
    }
  }

  private static long now() {
    return System.currentTimeMillis();
  }
}
