package dev.heatsink.bench.limits;

import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** An ordinary client that counts on its own thread, and must not suffer for what others do. */
final class Bystander {
  private static final Duration PAUSE = Duration.ofMillis(2);

  private final String key = "bystander:" + UUID.randomUUID();
  private final CompletableFuture<Duration> longestWait;
  private volatile boolean dismissed;

  Bystander(int port) {
    RawClient client = RawClient.connect(port);
    Verdict.expect(client.call("PING"), Lab.PONG);
    longestWait = Lab.inBackground(() -> count(client));
  }

  /** Returns its longest wait for a reply, or fails if one was wrong or missing. */
  Duration dismiss() {
    dismissed = true;
    return longestWait.join();
  }

  private Duration count(RawClient client) {
    try (client) {
      long longest = 0;
      for (long count = 1; !dismissed; count++) {
        long start = System.nanoTime();
        Verdict.expect(client.call("INCR", key), ":" + count + "\r\n");
        longest = Math.max(longest, System.nanoTime() - start);
        LockSupport.parkNanos(PAUSE.toNanos());
      }
      return Duration.ofNanos(longest);
    }
  }
}
