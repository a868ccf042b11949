package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What an operator sees of a node. */
class AdminIntegrationTest {
  @AutoClose private final Rig rig = Rig.start();
  private final RawClient client = rig.connect();

  @Test
  void hotKeysAreListedHottestFirst() {
    rig.onOrigin("SET product v");
    run(client, "GET cold");

    eventually()
        .untilAsserted(() -> {
          repeat(client, 400, "GET product");
          repeat(client, 100, "INCR views");

          List<JsonObject> hot = hotKeys();
          assertThat(hot).map(key -> key.getString("key")).containsExactly("product", "views");
          assertThat(hot.get(0).getDouble("readsPerSecond")).isPositive();
          assertThat(hot.get(0).getDouble("bytesPerSecond")).isPositive();
          assertThat(hot.get(1).getDouble("writesPerSecond")).isPositive();
          assertThat(hot)
              .map(key -> key.getString("treatment"))
              .containsExactly("pinned", "combined");
        });
  }

  @Test
  void aKeysNameIsOnlyTextInTheList() {
    String key = "\"},<script>\n";
    String shown = "\"},<script>\\x0a";

    eventually()
        .untilAsserted(() -> {
          repeat(client, 400, "GET " + key);
          assertThat(hotKeys()).map(hot -> hot.getString("key")).containsExactly(shown);
        });
  }

  @Test
  void metricsCountWhatClientsAndTheOriginSaw() {
    rig.onOrigin("SET k v");
    run(client, "GET k");
    long requests = rig.metric("heatsink_requests_total");
    long sent = rig.metric("heatsink_origin_commands_total");
    long received = rig.originCommands();

    for (int i = 0; i < 20; i++) {
      repeat(client, 50, "GET k");
    }

    long originSaw = rig.originCommands() - received;
    assertThat(rig.metric("heatsink_requests_total") - requests).isEqualTo(1000);
    assertThat(rig.metric(Front.COPY_HITS)).isBetween(1000 - originSaw - 50, 1000L);
    // The origin also counts this test's INFO, and either side may count an idle link's PING.
    assertThat(rig.metric("heatsink_origin_commands_total") - sent)
        .isBetween(originSaw - 5, originSaw + 5);
  }

  @Test
  void theMemoryOfCopiesIsReported() {
    rig.onOrigin("SET k " + "v".repeat(10_000));

    eventually()
        .until(() -> rig.copy(client, "GET k"), _ -> rig.metric("heatsink_copy_bytes") > 10_000);
  }

  @Test
  void connectionsAreCountedAsTheyComeAndGo() {
    RawClient second = rig.connect();
    eventually().until(() -> rig.metric("heatsink_connections") == 2);

    second.close();

    eventually().until(() -> rig.metric("heatsink_connections") == 1);
  }

  @Test
  void anUnknownPathIsNotFound() {
    assertThat(rig.get("/nothing").statusCode()).isEqualTo(404);
  }

  private List<JsonObject> hotKeys() {
    return new JsonArray(rig.get("/api/hot-keys").body())
        .stream().map(JsonObject.class::cast).toList();
  }
}
