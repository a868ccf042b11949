package dev.heatsink.embedded;

import dev.heatsink.server.RespServer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;

/**
 * An origin for trials and tests that needs no Redis: strings, hashes, sets and sorted sets with
 * TTLs, transactions and client tracking, over RESP2 and RESP3. It keeps nothing on disk.
 */
public final class EmbeddedOrigin {
  private EmbeddedOrigin() {}

  /**
   * Listens on a free port of 127.0.0.1 until {@code vertx} closes.
   *
   * @param maxBytes roughly how much heap the data may take before writes are refused
   * @return the port
   * @throws IllegalArgumentException if {@code maxBytes} is not positive
   */
  public static Future<Integer> start(Vertx vertx, long maxBytes) {
    Server server = new Server(new MemoryLimits(maxBytes));
    return vertx.deployVerticle(server).map(_ -> server.port);
  }

  private static final class Server extends VerticleBase {
    private static final int SWEEP_PERIOD_MILLIS = 100;
    private static final int KEYS_PER_SWEEP = 2000;

    private final Store store;
    private volatile int port;
    private long lastClientId;

    Server(MemoryLimits limits) {
      store = new Store(limits);
    }

    @Override
    public Future<?> start() {
      sweep();
      return RespServer.listen(
              vertx, "127.0.0.1", 0, connection -> new Session(store, connection, ++lastClientId))
          .onSuccess(bound -> port = bound.port());
    }

    /** Removes expired keys in batches, so that clients are served in between. */
    private void sweep() {
      store.readClock();
      int removed = 0;
      while (removed < KEYS_PER_SWEEP && store.removeAnExpiredKey()) {
        removed++;
      }
      store.tracking().sendInvalidations();
      vertx.setTimer(removed == KEYS_PER_SWEEP ? 1 : SWEEP_PERIOD_MILLIS, _ -> sweep());
    }
  }
}
