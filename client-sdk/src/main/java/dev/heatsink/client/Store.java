package dev.heatsink.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The commands behind all caches, on wire keys. It keeps the near cache told. Loop only. */
@SuppressWarnings("FutureReturnValueIgnored") // a scan's steps end in its own future
final class Store {
  private static final int KEYS_PER_BATCH = 256;
  private static final String KEYS_PER_SCAN = "1000";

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

  /** Gives a value for each key, of which none may repeat. */
  CompletableFuture<Map<String, Value>> readAll(List<String> keys) {
    Map<@Nullable Peer, List<String>> byPeer = new HashMap<>();
    for (String key : keys) {
      Peer peer = routes.first(key, HashSlot.of(key), true);
      byPeer.computeIfAbsent(peer, absent -> new ArrayList<>()).add(key);
    }
    Map<String, Value> values = new HashMap<>();
    List<CompletableFuture<?>> batches = new ArrayList<>();
    for (List<String> group : byPeer.values()) {
      for (int from = 0; from < group.size(); from += KEYS_PER_BATCH) {
        int to = Math.min(group.size(), from + KEYS_PER_BATCH);
        batches.add(readBatch(group.subList(from, to), values));
      }
    }
    return CompletableFuture.allOf(batches.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> values);
  }

  /** Sends a write. Whatever comes of it, the near cache hears before the caller does. */
  CompletableFuture<Reply> change(String key, Request write) {
    return router.send(write).whenComplete((reply, failure) -> near.forget(key));
  }

  /**
   * Deletes the leases before the values. In one scan, a loader could store its value behind the
   * cursor and delete its lease ahead of it.
   */
  CompletableFuture<Boolean> clear(String prefix) {
    String start = prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
    Clearing clearing = new Clearing();
    return clearing
        .deleteAll(start + "*" + LeaseKey.MARK + "????")
        .thenCompose(done -> clearing.deleteAll(start + "*"))
        .whenComplete((done, failure) -> near.forgetAll(prefix));
  }

  private CompletableFuture<?> readBatch(List<String> keys, Map<String, Value> values) {
    Request request = ofKeys(Kind.READ, "MGET", keys);
    return router
        .send(request)
        .thenAccept(
            reply -> {
              List<Reply> found = reply.elements();
              for (int i = 0; i < keys.size(); i++) {
                values.put(keys.get(i), seen(keys.get(i), found.get(i), request));
              }
            });
  }

  private Value seen(String key, Reply reply, Request request) {
    Value value = Value.of(reply);
    near.onReply(key, new NearEntry.Reading(value, false, request.source(), request.sentAt));
    return value;
  }

  private static Request ofKeys(Kind kind, String name, List<String> keys) {
    List<String> words = new ArrayList<>(List.of(name));
    words.addAll(keys);
    return Request.of(kind, words.toArray(String[]::new));
  }

  /** One clear. */
  private final class Clearing {
    /** Set on sending: on a cluster, even an UNLINK that is refused can delete some of its keys. */
    private boolean mayHaveDeleted;

    CompletableFuture<Boolean> deleteAll(String pattern) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      deleteFrom("0", pattern, done);
      return done;
    }

    private void deleteFrom(String cursor, String pattern, CompletableFuture<Boolean> done) {
      byte[] scan = Resp.command("SCAN", cursor, "MATCH", pattern, "COUNT", KEYS_PER_SCAN);
      router
          .send(Request.toAnyNode(scan))
          .thenCompose(page -> deletePage(page.elements()))
          .whenComplete(
              (next, failure) -> {
                if (failure != null) {
                  done.completeExceptionally(mayHaveDeleted ? inPart(failure) : failure);
                } else if (next.equals("0")) {
                  done.complete(true);
                } else {
                  deleteFrom(next, pattern, done);
                }
              });
    }

    private CompletableFuture<String> deletePage(List<Reply> page) {
      String next = page.get(0).text();
      List<String> keys = page.get(1).elements().stream().map(Reply::text).toList();
      if (keys.isEmpty()) {
        return completedFuture(next);
      }
      mayHaveDeleted = true;
      return router.send(ofKeys(Kind.WRITE, "UNLINK", keys)).thenApply(deleted -> next);
    }

    private static UnknownOutcomeException inPart(Throwable failure) {
      return new UnknownOutcomeException(
          "the cache may be cleared in part (" + Engine.cause(failure).getMessage() + ")");
    }
  }
}
