package dev.heatsink.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.client.Request.Kind;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code clear}. It deletes the leases before the values: in one scan, a loader could store its
 * value behind the cursor and delete its lease ahead of it. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a scan's steps end in its own future
final class Clearing {
  private static final String KEYS_PER_SCAN = "1000";
  private static final String FIRST = "0";
  private static final int MOST_RESTARTS = 3;

  private final Router router;
  private final String prefix;
  private int restarts;

  /** Set on sending: on a cluster, even an UNLINK that is refused can delete some of its keys. */
  private boolean mayHaveDeleted;

  Clearing(Router router, String prefix) {
    this.router = router;
    this.prefix = prefix;
  }

  CompletableFuture<Boolean> run() {
    String start = prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
    return new Scan(start + "*" + LeaseKey.MARK + "????")
        .start()
        .thenCompose(_ -> new Scan(start + "*").start());
  }

  private CompletableFuture<?> delete(List<Reply> keys) {
    if (keys.isEmpty()) {
      return completedFuture(true);
    }
    mayHaveDeleted = true;
    Stream<String> words = Stream.concat(Stream.of("UNLINK"), keys.stream().map(Reply::text));
    return router.send(Request.of(Kind.WRITE, words.toArray(String[]::new)));
  }

  private Throwable describe(Throwable failure) {
    return mayHaveDeleted
        ? new UnknownOutcomeException(
            "the cache may be cleared in part (" + Engine.cause(failure).getMessage() + ")")
        : failure;
  }

  /** Deletes the keys that match a pattern. */
  private final class Scan {
    private final String pattern;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    Scan(String pattern) {
      this.pattern = pattern;
    }

    CompletableFuture<Boolean> start() {
      deleteFrom(FIRST, null);
      return done;
    }

    // Routed by the prefix, so that one node reads all cursors: nodes may encode them differently.
    private void deleteFrom(String cursor, @Nullable Peer issuer) {
      byte[] scan = Resp.command("SCAN", cursor, "MATCH", pattern, "COUNT", KEYS_PER_SCAN);
      Request request = new Request(Kind.READ, prefix, scan, null);
      router
          .send(request)
          .thenApply(Reply::elements)
          .thenCompose(page -> delete(page.get(1).elements()).thenApply(_ -> page.get(0).text()))
          .whenComplete((next, failure) -> {
            if (failure != null) {
              done.completeExceptionally(describe(failure));
            } else if (issuer != null && request.hasTried(issuer)) {
              restart();
            } else if (next.equals(FIRST)) {
              done.complete(true);
            } else {
              deleteFrom(next, request.source().peer);
            }
          });
    }

    // The origin may have failed over, and a cursor means nothing to another server.
    private void restart() {
      if (++restarts > MOST_RESTARTS) {
        done.completeExceptionally(describe(new HeatsinkException("its scan keeps breaking off")));
      } else {
        start();
      }
    }
  }
}
