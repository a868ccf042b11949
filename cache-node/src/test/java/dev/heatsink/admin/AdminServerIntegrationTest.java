package dev.heatsink.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.Vertx;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The admin port's guards and limits, as they look on the wire. */
class AdminServerIntegrationTest {
  private static final String END = " HTTP/1.1\r\nHost: localhost\r\n\r\n";
  private static final Duration LONG = Duration.ofMinutes(5);

  private final Vertx vertx = Vertx.vertx();
  private final List<RawClient> clients = new ArrayList<>();
  private final AtomicInteger served = new AtomicInteger();
  private int port;

  @AfterEach
  void stop() {
    clients.forEach(RawClient::close);
    vertx.close().await();
  }

  @Test
  void aRefusedRequestNeverReachesItsHandler() {
    start(100, LONG);

    RawClient stranger = send("POST /order" + END);
    assertThat(head(stranger)).contains(" 401 ", "WWW-Authenticate: Bearer", "X-Frame-Options");
    assertThat(head(send("GET /order" + END))).contains(" 405 ");
    assertThat(head(send("GET /open HTTP/1.1\r\nHost: odd_name.example\r\n\r\n")))
        .contains(" 403 ");
    assertThat(served).hasValue(0);

    assertThat(head(send("POST /order" + with("Authorization: Bearer t0ken")))).contains(" 200 ");
    assertThat(served).hasValue(1);
  }

  @Test
  void anOversizedRequestIsRefusedWithoutWaitingForItsEnd() {
    start(100, LONG);
    String filler = "x".repeat(17_000);

    assertThat(head(send("GET /open?" + filler))).contains(" 414 ");
    assertThat(head(send("GET /open HTTP/1.1\r\nCookie: " + filler))).contains(" 431 ");
    for (String body : List.of("Content-Length: 1000000000", "Transfer-Encoding: chunked")) {
      RawClient client = send("GET /open" + with(body));
      assertThat(head(client)).contains(" 413 ");
      assertThat(client.read()).contains("no body");
      assertThat(client.isClosedByServer()).isTrue();
    }
    assertThat(served).hasValue(0);
  }

  @Test
  void neitherSilenceNorATrickleKeepsAConnectionOpen() {
    start(100, Duration.ofMillis(200));
    RawClient silent = send("");
    RawClient slow = send("GET /open?");

    await().pollInterval(Duration.ofMillis(20)).until(() -> isCutOff(slow, "x"));
    assertThat(silent.isClosedByServer()).isTrue();
  }

  @Test
  void theIdlestConnectionMakesRoomForANewOne() {
    start(2, LONG);
    RawClient busy = send("HEAD /open" + END);
    head(busy);
    RawClient idle = send("HEAD /open" + END);
    head(idle);
    busy.sendRaw("HEAD /open" + END);
    head(busy);

    assertThat(head(send("HEAD /open" + END))).contains(" 200 ");
    assertThat(idle.isClosedByServer()).isTrue();
    busy.sendRaw("HEAD /open" + END);
    assertThat(head(busy)).contains(" 200 ");
  }

  @Test
  void aCallerThatAsksAndNeverReadsIsCutOff() {
    start(100, LONG);
    RawClient deaf = send("");

    await().until(() -> isCutOff(deaf, ("GET /open" + END).repeat(500)));
    assertThat(served).hasValueLessThan(500);
  }

  private void start(int connections, Duration patience) {
    Routes routes = new Routes();
    routes.add(Routes.Kind.OPEN, "/open", this::serve);
    routes.add(Routes.Kind.ORDER, "/order", this::serve);
    AdminAccess access = new AdminAccess("t0ken", List.of());
    port =
        new AdminServer(routes, access, new AdminConnections(vertx, connections, patience))
            .listen(vertx, "127.0.0.1", 0)
            .await();
  }

  private void serve(Exchange exchange) {
    served.incrementAndGet();
    exchange.text(200, "x".repeat(100_000));
  }

  private RawClient send(String bytes) {
    RawClient client = RawClient.connect(port);
    clients.add(client);
    client.sendRaw(bytes);
    return client;
  }

  private static String with(String header) {
    return END.replace("Host", header + "\r\nHost");
  }

  private static String head(RawClient client) {
    StringBuilder head = new StringBuilder();
    for (String line = client.read(); !line.isBlank(); line = client.read()) {
      head.append(line);
    }
    return head.toString();
  }

  private static boolean isCutOff(RawClient client, String more) {
    try {
      client.sendRaw(more);
      return false;
    } catch (UncheckedIOException closed) {
      return true;
    }
  }
}
