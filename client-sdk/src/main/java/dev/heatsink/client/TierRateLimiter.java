package dev.heatsink.client;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A window is the life of one counter at the origin, and a call is admitted if its own increment
 * leaves that within the limit. No local state admits anything; it only refuses.
 *
 * @param window in milliseconds
 */
record TierRateLimiter(Numbers numbers, Spent spent, String key, long limit, long window)
    implements RateLimiter {

  /** What one client knows of spent windows. */
  static final class Spent {
    private static final int MOST_LIMITERS = 65_536;

    /** Any thread reads it. A limiter that is evicted costs one more request. */
    private final Map<TierRateLimiter, Long> until =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_LIMITERS)
            .<TierRateLimiter, Long>build()
            .asMap();

    /** The loop owns it. */
    private final Set<TierRateLimiter> asking = new HashSet<>();
  }

  @Override
  public boolean tryAcquire() {
    return !isSpent() && numbers.engine().await(take());
  }

  @Override
  public CompletableFuture<Boolean> tryAcquireAsync() {
    return isSpent() ? CompletableFuture.completedFuture(false) : numbers.engine().async(take());
  }

  private boolean isSpent() {
    Long until = spent.until.get(this);
    return until != null && System.nanoTime() - until < 0;
  }

  private Op<Long, Boolean> take() {
    Sums.Target target = new Sums.Target("INCRBY", key, null, window, Sums.Way.UP);
    return Op.of(
        () -> numbers.sums().addAndGet(target, 1).thenApply(this::watch), count -> count <= limit);
  }

  /**
   * Asks when a spent window ends. The TTL is read first: if a new window opens between the two
   * reads, the old one's TTL refuses too little, where the new one's would refuse too much.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // if it fails, the next refusal asks again
  private long watch(long count) {
    if (count >= limit && !isSpent() && spent.asking.add(this)) {
      Request request = Request.of(Request.Kind.READ, "PTTL", key).followedBy("GET", key);
      numbers
          .router()
          .send(request)
          .whenComplete((_, _) -> spent.asking.remove(this))
          .thenAccept(ttl -> noteEnd(request, ttl.integer()));
    }
    return count;
  }

  private void noteEnd(Request request, long ttlMillis) {
    Reply count = request.second();
    if (ttlMillis > 0 && count.type() == '$' && !count.isNil()) {
      byte[] digits = count.bytes();
      if (Resp.parseLong(digits, 0, digits.length) >= limit) {
        long left = TimeUnit.MILLISECONDS.toNanos(Math.min(ttlMillis, window));
        spent.until.put(this, request.sentAt + left);
      }
    }
  }
}
