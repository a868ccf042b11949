package dev.heatsink.client;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.core.resp.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What a client's counters, leaderboards and limiters share. Any thread may describe calls. */
record Numbers(Engine engine, Router router, NearCache near, Sums sums, Expiries expiries) {
  Op<Reply, Void> add(Sums.Target target, long delta) {
    return Op.of(() -> sums.add(target, delta));
  }

  <T> Op<Reply, T> read(Function<Reply, T> meaning, String... words) {
    Request request = Request.of(Kind.READ, words);
    return Op.of(() -> send(words[1], request), meaning);
  }

  Op<Reply, Void> delete(String key) {
    Request request = Request.of(Kind.WRITE, "DEL", key);
    return Op.of(() -> send(key, request));
  }

  /** A cache may cover the same key, so the near cache hears before the caller does. Loop only. */
  CompletableFuture<Reply> send(String key, Request request) {
    return router.send(request).whenComplete((_, _) -> near.forget(key));
  }
}
