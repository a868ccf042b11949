package dev.heatsink.client;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.client.Sums.Target;
import dev.heatsink.client.Sums.Way;
import dev.heatsink.core.resp.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A counter's calls. The TTL is in milliseconds, or zero. */
record TierCounter(Numbers numbers, String key, long ttl) implements Counter {
  private static final long NO_TTL = -1;

  @Override
  public void add(long delta) {
    numbers.engine().await(numbers.add(target(Way.ADD), delta));
  }

  @Override
  public CompletableFuture<Void> addAsync(long delta) {
    return numbers.engine().async(numbers.add(target(Way.ADD), delta));
  }

  @Override
  public long addAndGet(long delta) {
    return numbers.engine().await(increment(delta));
  }

  @Override
  public CompletableFuture<Long> addAndGetAsync(long delta) {
    return numbers.engine().async(increment(delta));
  }

  @Override
  public long get() {
    return numbers.engine().await(read());
  }

  @Override
  public CompletableFuture<Long> getAsync() {
    return numbers.engine().async(read());
  }

  @Override
  public void delete() {
    numbers.engine().await(numbers.delete(key));
  }

  @Override
  public CompletableFuture<Void> deleteAsync() {
    return numbers.engine().async(numbers.delete(key));
  }

  private Target target(Way way) {
    return new Target("INCRBY", key, null, ttl, way);
  }

  private Op<Long, Long> increment(long delta) {
    Target target = target(delta < 0 ? Way.DOWN : Way.UP);
    return Op.of(() -> numbers.sums().addAndGet(target, delta), Function.identity());
  }

  private Op<Reply, Long> read() {
    if (ttl == 0) {
      return numbers.read(Wire::total, "GET", key);
    }
    // The process that owed the counter its TTL may have died.
    Request get = Request.of(Kind.READ, "GET", key).followedBy("PTTL", key);
    return Op.of(() -> numbers.send(key, get).thenApply(total -> mendTtl(get, total)), Wire::total);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a read does not wait for the repair
  private Reply mendTtl(Request get, Reply total) {
    if (get.second().integer() == NO_TTL && Wire.isCounter(total)) {
      numbers.expiries().give(key, ttl);
    }
    return total;
  }
}
