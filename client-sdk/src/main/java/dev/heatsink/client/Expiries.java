package dev.heatsink.client;

import dev.heatsink.client.Request.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives counters their TTLs, and only keys that a reply has shown to be counters. Unlike an
 * increment, that is safe to repeat until it is acknowledged. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // each attempt arranges the next
final class Expiries {
  static final long CHECK_MILLIS = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Expiries.class);
  private static final int MOST_OWED = 65_536;
  private static final long RETRY_MILLIS = 500;

  private final Engine engine;
  private final Router router;
  private final Set<String> owed = new HashSet<>();
  private Set<String> checked = new HashSet<>();
  private boolean warned;

  Expiries(Engine engine, Router router) {
    this.engine = engine;
    this.router = router;
  }

  /** For a key that is a counter. Completes when that has a TTL, or when one is owed to it. */
  CompletableFuture<Boolean> give(String key, long ttlMillis) {
    checked.add(key);
    // On the connection for adds, where it does not fold a salted key.
    return router
        .send(Request.of(Kind.ADD, "PEXPIRE", key, Long.toString(ttlMillis), "NX"))
        .handle((_, failure) -> {
          if (failure != null) {
            owe(key, ttlMillis, failure);
          }
          return failure == null;
        });
  }

  /** For a counter in use, whose creator may have died owing it a TTL. It acts once a period. */
  void check(String key, long ttlMillis) {
    if (!checked.contains(key)) {
      give(key, ttlMillis);
    }
  }

  /** For a key that may be a counter without a TTL, or may be somebody else's. */
  void mend(String key, long ttlMillis) {
    router
        .send(Request.of(Kind.READ, "GET", key))
        .whenComplete((reply, failure) -> {
          if (failure != null) {
            owe(key, ttlMillis, failure);
          } else if (Wire.isCounter(reply)) {
            give(key, ttlMillis);
          }
        });
  }

  /** Ends a period. */
  void sweep() {
    checked = new HashSet<>();
  }

  private void owe(String key, long ttlMillis, Throwable failure) {
    if (!router.isClosed() && !isFinal(failure) && owed.size() < MOST_OWED && owed.add(key)) {
      engine.after(
          RETRY_MILLIS,
          () -> {
            owed.remove(key);
            mend(key, ttlMillis);
          });
    }
  }

  private boolean isFinal(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    boolean denied = message.startsWith("NOPERM");
    if (denied && !warned) {
      warned = true;
      LOG.warn("Counters and rate limits will never expire: {}", message);
    }
    return denied || message.startsWith("WRONGTYPE");
  }
}
