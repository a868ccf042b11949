package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.runInBackground;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whole nodes that share a Redis. */
class TierIntegrationTest {
  private static final String LOCAL = "Host: localhost\r\nX-Heatsink-Admin: 1\r\n";

  @AutoClose private final Rig rig = Rig.start();

  @Test
  void aSecondNodeJoinsReportsItsLoadAndIsDrainedThroughTheFirst() throws IOException {
    try (Node second = rig.startAnotherNode(settings -> settings.zone("b").threads(2))) {
      String address = "127.0.0.1:" + second.port();
      try (RawClient client = RawClient.connect(second.port())) {
        eventually()
            .untilAsserted(() -> {
              repeat(client, 200, "GET k");
              JsonObject listed = listed(address);
              assertThat(listed.getInteger("slots")).isPositive();
              assertThat(listed.getLong("requestsPerSecond")).isPositive();
              assertThat(listed.getDouble("load")).isPositive();
            });
      }
      assertThat(listed(address).getString("zone")).isEqualTo("b");
      assertThat(rig.metric("heatsink_tier_members")).isEqualTo(2);
      assertThat(rig.metric("heatsink_slot_moves_total")).isPositive();
      assertThat(rig.metric("heatsink_directory_version")).isGreaterThan(2);

      assertThat(http("POST /api/drain?node=" + address, LOCAL)).startsWith("HTTP/1.1 202");
      second.awaitDrained();

      eventually().until(() -> rig.ringNodes().size() == 1);
      assertThat(rig.ringNodes().getFirst().getInteger("slots")).isEqualTo(16_384);
    }
  }

  @Test
  void aDrainFinishesWhatIsInFlightAndAcceptsNobodyNew() {
    RawClient idle = rig.connect();
    RawClient blocked = rig.connect();
    assertThat(call(idle, "SET k v")).isEqualTo(OK);
    blocked.send("BLPOP", "jobs", "0");
    rig.awaitOriginInfo("blocked_clients", 1);

    CompletableFuture<Void> drained = runInBackground(rig.node::drain);
    eventually().until(() -> rig.get("/health/ready").body().contains("draining"));
    assertThat(rig.get("/health/ready").statusCode()).isEqualTo(503);
    assertThat(call(idle, "SET k w")).isEqualTo(OK);
    assertThat(idle.isClosedByServer()).isTrue();
    eventually().until(this::isRefused);
    assertThat(drained).isNotDone();

    rig.onOrigin("RPUSH jobs a");
    assertThat(blocked.read()).isEqualTo(bulks("jobs", "a"));
    assertThat(blocked.isClosedByServer()).isTrue();
    drained.join();
    assertThat(rig.askOrigin("KEYS *")).isEqualTo(bulks("k"));
  }

  @Test
  void aDrainLetsATransactionFinish() {
    RawClient idle = rig.connect();
    RawClient busy = rig.connect();
    assertThat(call(idle, "PING")).isEqualTo(Wire.PONG);
    Wire.run(busy, "MULTI", "SET k v");

    CompletableFuture<Void> drained = runInBackground(rig.node::drain);
    assertThat(idle.isClosedByServer()).isTrue();

    assertThat(call(busy, "EXEC")).isEqualTo("*1\r\n" + OK);
    drained.join();
  }

  @Test
  void theNewOwnerCopiesAHotKeyAtItsFirstRead() {
    List<List<String>> reads =
        IntStream.range(0, 40).mapToObj(i -> List.of("GET", "k" + i)).toList();
    try (Node second = rig.startAnotherNode(_ -> {});
        RawClient client = RawClient.connect(second.port())) {
      String address = "127.0.0.1:" + second.port();
      eventually()
          .until(() -> client.pipeline(reads), _ -> listed(address).getInteger("slots") > 6000);
      CompletableFuture<?> drained = runInBackground(second::drain);
      eventually()
          .until(() -> client.pipeline(reads), _ -> listed(address).getInteger("slots") == 0);

      rig.connect().pipeline(reads);

      assertThat(rig.metric("heatsink_copy_fills_total")).isBetween(5L, 35L);
      drained.join();
    }
  }

  @Test
  void aNodeThatIsDeniedTheDirectoryIsReadyAndSaysSo() {
    rig.onOrigin("ACL SETUSER default resetkeys ~app:*");

    eventually().until(() -> rig.metric("heatsink_directory_up") == 0);

    assertThat(new JsonObject(rig.get("/api/ring").body()).getString("problem")).contains("NOPERM");
    assertThat(rig.get("/health/ready").statusCode()).isEqualTo(200);
    assertThat(call(rig.connect(), "SET app:1 v")).isEqualTo(OK);
  }

  @Test
  void theRingIsShownWhileTheOriginIsSilent() {
    rig.proxy.goSilent();

    eventually().until(() -> rig.get("/api/ring").body().contains("has not answered"));

    assertThat(rig.ringNodes()).hasSize(1);
  }

  @Test
  void onlyAPostFromALocalProgramStartsADrain() throws IOException {
    String drain = " /api/drain?node=127.0.0.1:" + rig.node.port();

    assertThat(http("GET" + drain, LOCAL)).startsWith("HTTP/1.1 405");
    assertThat(http("POST" + drain, "Host: localhost\r\n")).startsWith("HTTP/1.1 403");
    assertThat(http("POST" + drain, LOCAL + "Origin: null\r\n")).startsWith("HTTP/1.1 403");
    assertThat(http("POST" + drain, LOCAL.replace("localhost", "page.example")))
        .startsWith("HTTP/1.1 403");
    assertThat(http("POST /api/drain?node=nobody", LOCAL)).startsWith("HTTP/1.1 404");
    assertThat(http("POST /api/drain?node=%zz", LOCAL)).startsWith("HTTP/1.1 404");
    assertThat(rig.get("/health/ready").statusCode()).isEqualTo(200);
  }

  private boolean isRefused() {
    try {
      rig.connect();
      return false;
    } catch (RuntimeException failure) {
      return failure.getCause() instanceof ConnectException;
    }
  }

  private JsonObject listed(String address) {
    return rig.ringNodes().stream()
        .filter(node -> node.getString("address").equals(address))
        .findAny()
        .orElse(new JsonObject().put("slots", 0));
  }

  private String http(String request, String headers) throws IOException {
    try (RawClient client = RawClient.connect(rig.node.adminPort())) {
      client.sendRaw(request + " HTTP/1.1\r\n" + headers + "Connection: close\r\n\r\n");
      return new String(client.socket().getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
