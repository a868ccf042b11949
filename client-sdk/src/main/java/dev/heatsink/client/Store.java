package dev.heatsink.client;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The commands behind all caches, on wire keys. It keeps the near cache told. Loop only. */
final class Store {
  private static final int KEYS_PER_BATCH = 256;

  /** One key of many. Its value is set on the loop, before the read of all completes. */
  static final class Lookup {
    final String key;
    Value value = Value.ABSENT;

    Lookup(String key) {
      this.key = key;
    }
  }

  private final Routes routes;
  private final Router router;
  private final NearCache near;

  Store(Routes routes, Router router, NearCache near) {
    this.routes = routes;
    this.router = router;
    this.near = near;
  }

  static List<String> set(String key, Value value, long ttlMillis, String... options) {
    List<String> words = new ArrayList<>(List.of("SET", key, value.onWire()));
    if (ttlMillis > 0) {
      words.addAll(List.of("PX", Long.toString(ttlMillis)));
    }
    words.addAll(List.of(options));
    return words;
  }

  /** Makes a SET that cancels the key's lease too. Any thread may call this. */
  static Request write(String key, List<String> set) {
    byte[] cancel = Resp.command("DEL", LeaseKey.of(key));
    return new Request(Kind.WRITE, key, Resp.command(set), cancel);
  }

  CompletableFuture<Value> read(String key, Request get) {
    return router.send(get).thenApply(reply -> seen(key, reply, get));
  }

  /** Gives each lookup its value. No key may repeat. */
  CompletableFuture<Void> readAll(List<Lookup> lookups) {
    List<CompletableFuture<?>> batches = new ArrayList<>();
    for (List<Lookup> group : byPeer(lookups)) {
      for (int from = 0; from < group.size(); from += KEYS_PER_BATCH) {
        batches.add(readBatch(group.subList(from, Math.min(group.size(), from + KEYS_PER_BATCH))));
      }
    }
    return CompletableFuture.allOf(batches.toArray(CompletableFuture<?>[]::new));
  }

  /** Sends a write. Whatever comes of it, the near cache hears before the caller does. */
  CompletableFuture<Reply> change(String key, Request write) {
    return router.send(write).whenComplete((_, _) -> near.forget(key));
  }

  CompletableFuture<Boolean> clear(String prefix) {
    return new Clearing(router, prefix).run().whenComplete((_, _) -> near.forgetAll(prefix));
  }

  private Collection<List<Lookup>> byPeer(List<Lookup> lookups) {
    if (routes.hasOnePeer()) {
      return List.of(lookups);
    }
    Map<@Nullable Peer, List<Lookup>> byPeer = new HashMap<>();
    for (Lookup lookup : lookups) {
      Peer peer = routes.first(lookup.key, HashSlot.of(lookup.key), true);
      byPeer.computeIfAbsent(peer, _ -> new ArrayList<>()).add(lookup);
    }
    return byPeer.values();
  }

  private CompletableFuture<?> readBatch(List<Lookup> lookups) {
    String[] words = new String[1 + lookups.size()];
    Arrays.setAll(words, i -> i == 0 ? "MGET" : lookups.get(i - 1).key);
    Request request = Request.of(Kind.READ, words);
    return router
        .send(request)
        .thenAccept(reply -> {
          List<Reply> found = reply.elements();
          for (int i = 0; i < lookups.size(); i++) {
            Lookup lookup = lookups.get(i);
            lookup.value = seen(lookup.key, found.get(i), request);
          }
        });
  }

  private Value seen(String key, Reply reply, Request request) {
    Value value = Value.of(reply);
    near.onReply(key, new NearEntry.Reading(value, false, request.source(), request.sentAt));
    return value;
  }
}
