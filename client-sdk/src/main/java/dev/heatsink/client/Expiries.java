package dev.heatsink.client;

import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a counter its TTL when an increment may have run without the PEXPIRE behind it. Unlike the
 * increment, that is safe to repeat until it is acknowledged. The loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // each attempt arranges the next
final class Expiries {
  private static final Logger LOG = LoggerFactory.getLogger(Expiries.class);
  private static final int MOST_OWED = 65_536;
  private static final long RETRY_MILLIS = 500;

  private final Engine engine;
  private final Router router;
  private final Set<String> owed = new HashSet<>();
  private boolean warned;

  Expiries(Engine engine, Router router) {
    this.engine = engine;
    this.router = router;
  }

  static byte[] command(String key, long ttlMillis) {
    return Resp.command("PEXPIRE", key, Long.toString(ttlMillis), "NX");
  }

  void ensure(String key, long ttlMillis) {
    if (owed.size() < MOST_OWED && owed.add(key)) {
      attempt(key, ttlMillis);
    }
  }

  // On the connection for adds, where it does not fold a salted key.
  private void attempt(String key, long ttlMillis) {
    router
        .send(new Request(Request.Kind.ADD, HashSlot.of(key), command(key, ttlMillis), null))
        .whenComplete(
            (reply, failure) -> {
              if (failure == null || router.isClosed() || isDenial(failure)) {
                owed.remove(key);
              } else {
                engine.after(RETRY_MILLIS, () -> attempt(key, ttlMillis));
              }
            });
  }

  private boolean isDenial(Throwable failure) {
    boolean denied = String.valueOf(failure.getMessage()).startsWith("NOPERM");
    if (denied && !warned) {
      warned = true;
      LOG.warn("Counters and rate limits will never expire: {}", failure.getMessage());
    }
    return denied;
  }
}
