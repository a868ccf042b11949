package dev.heatsink.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How a server gets rid of a client that does not cooperate. */
class ShutdownIntegrationTest {
  private final Vertx vertx = Vertx.vertx();
  private final RespServer server =
      RespServer.listen(vertx, "127.0.0.1", 0, _ -> new Unserved()).await();

  @AfterEach
  void stop() {
    vertx.close().await();
  }

  @Test
  void aConnectionThatIsNeverIdleIsClosedAtTheLimit() {
    try (RawClient client = RawClient.connect(server.port())) {
      await().until(server::hasClients);

      Future<Void> closed = server.shutDown(Duration.ofMillis(300));

      assertThat(client.isClosedByServer()).isTrue();
      await().until(() -> closed.succeeded() && !server.hasClients());
    }
  }
}
