package dev.heatsink.client;

import dev.heatsink.core.resp.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The calls on a hash of counters. */
record TierCounters(Numbers numbers, String key) implements Counters {
  @Override
  public void add(String field, long delta) {
    numbers.engine().await(increment(field, delta));
  }

  @Override
  public CompletableFuture<Void> addAsync(String field, long delta) {
    return numbers.engine().async(increment(field, delta));
  }

  @Override
  public long get(String field) {
    return numbers.engine().await(read(field));
  }

  @Override
  public CompletableFuture<Long> getAsync(String field) {
    return numbers.engine().async(read(field));
  }

  @Override
  public Map<String, Long> getAll() {
    return numbers.engine().await(readAll());
  }

  @Override
  public CompletableFuture<Map<String, Long>> getAllAsync() {
    return numbers.engine().async(readAll());
  }

  @Override
  public void delete() {
    numbers.engine().await(numbers.delete(key));
  }

  @Override
  public CompletableFuture<Void> deleteAsync() {
    return numbers.engine().async(numbers.delete(key));
  }

  private Op<Reply, Void> increment(String field, long delta) {
    return numbers.add(new Sums.Target("HINCRBY", key, Wire.of(field), 0, Sums.Way.ADD), delta);
  }

  private Op<Reply, Long> read(String field) {
    return numbers.read(Wire::total, "HGET", key, Wire.of(field));
  }

  private Op<Reply, Map<String, Long>> readAll() {
    return numbers.read(TierCounters::totals, "HGETALL", key);
  }

  private static Map<String, Long> totals(Reply reply) {
    List<Reply> words = reply.elements();
    Map<String, Long> totals = new LinkedHashMap<>();
    for (int i = 0; i < words.size(); i += 2) {
      totals.put(Wire.text(words.get(i)), Wire.total(words.get(i + 1)));
    }
    return totals;
  }
}
