package dev.heatsink.node;

import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is hot, who sends it, and what is done about it. */
class ObservingIntegrationTest {
  @AutoClose private final Rig rig = Rig.start();
  private final RawClient client = rig.connect();

  @Test
  void anyNodeShowsTheWholeTier() {
    rig.onOrigin("SET product:42 v", "ACL SETUSER shop on >hunter2 ~* +@all");
    try (Front other = new Front(rig.proxy.uri(), node -> node.threads(2).metricsKeyLabels(true))) {
      RawClient shop = other.connect();
      run(shop, "HELLO 3 AUTH shop hunter2 SETNAME web", "HEATSINK HELLO 1", "HEATSINK RING 1");

      under(
          Map.of(shop, "GET product:42", client, "INCR tenant:7:views"),
          () -> {
            JsonObject tier = json(rig, "/api/tier");
            assertThat(rows(tier, "hotKeys"))
                .map(key -> key.getString("key") + " " + key.getString("treatment"))
                .containsExactlyInAnyOrder("product:42 pinned", "tenant:7:views combined");
            assertThat(rows(tier, "hotKeys").stream().flatMap(k -> rows(k, "callers").stream()))
                .map(c -> c.getString("user") + "/" + c.getString("client") + c.getString("host"))
                .containsExactlyInAnyOrder("shop/web127.0.0.1", "default/127.0.0.1");
            assertThat(names(tier, "prefixes")).containsExactlyInAnyOrder("product:", "tenant:7:");
            assertThat(names(tier, "users")).containsExactlyInAnyOrder("shop", "default");
            assertThat(rows(tier, "nodes"))
                .map(node -> node.getLong("directoryVersion"))
                .containsExactly(tier.getLong("version"), tier.getLong("version"));
            assertThat(rows(tier, "sdks"))
                .map(s -> s.getLong("directoryVersion"))
                .containsExactly(1L);
            assertThat(tier.getLong("originCommandsPerSecond"))
                .isBetween(1L, tier.getLong("requestsPerSecond") / 2);
            assertThat(rows(tier, "history")).isNotEmpty();
            assertThat(tier.encode()).doesNotContain("hunter2");

            JsonObject key = explain("product:42");
            assertThat(key.getString("why")).contains("safe from eviction");
            assertThat(key.getString("primary")).isEqualTo("127.0.0.1:" + rig.proxy.port());
            assertThat(key.getString("owner"))
                .isEqualTo(json(other, "/api/explain?key=product:42").getString("owner"));

            assertThat(rig.get("/metrics").body())
                .contains("tenant=\"tenant:\"", "heatsink_hot_keys{treatment=\"combined\"} 1")
                .doesNotContain("tenant:7", "views");
            assertThat(other.get("/metrics").body()).contains("key=\"product:42\"");
          });

      shop.close();
      eventually().until(() -> rows(json(rig, "/api/tier"), "sdks").isEmpty());
      rig.onOrigin("ACL SETUSER default -eval -evalsha"); // so that the dead node stays listed
    }
    under(
        Map.of(client, "INCR tenant:7:views"),
        () ->
            assertThat(json(rig, "/api/tier").encode()).contains("cannot be reached", "tenant:7:"));
  }

  @Test
  void aKeyThatGetsNoHelpIsToldWhy() {
    rig.onOrigin("MSET churn v untracked v", "ACL SETUSER plain on >p ~* +@all -client|tracking");
    RawClient plain = rig.connect();
    run(plain, "AUTH plain p");
    List<String> churn = List.of("GET churn", "APPEND churn x", "GET churn", "DEL churn");

    eventually()
        .untilAsserted(() -> {
          repeat(client, 100, "EVAL return(1) 1 limit");
          repeat(client, 100, "TTL timer");
          repeat(plain, 100, "GET untracked");
          for (int i = 0; i < 25; i++) {
            churn.forEach(command -> run(client, command));
          }
          assertThat(why("limit")).startsWith("Hot, but a script, which cannot be helped");
          assertThat(why("timer")).isEqualTo("Hot, but TTL cannot be answered from a copy.");
          assertThat(why("untracked")).startsWith("Hot, but the user plain may not track");
          assertThat(why("churn")).contains("too often for a copy", "APPEND cannot be combined");
        });
    assertThat(why("nobody")).startsWith("Cold");
  }

  @Test
  void anyKeyCanBeNamedAndStaysText() {
    assertThat(explain("a%00%ff%5C").getString("key")).isEqualTo("a\\x00\\xff\\\\");
    assertThat(explain("a%5Cx00%5Cxff%5C%5C&escaped=true").getString("key"))
        .isEqualTo("a\\x00\\xff\\\\");
    assertThat(explain("%7Bfoo%7D" + "x".repeat(2000)).getInteger("slot")).isEqualTo(12182);
    assertThat(rig.get("/api/explain").statusCode()).isEqualTo(400);
  }

  @Test
  void latencyIncludesTheWaitForTheOriginButNotABlockedCommands() {
    run(client, "GET k", "SET k v", "BLPOP none 0.3");
    rig.proxy.holdRequests();
    client.send("SET", "k", "late");
    eventually().until(() -> rig.proxy.heldRequests().contains("late"));
    rig.onOrigin("CLIENT PAUSE 300 WRITE");
    rig.proxy.release();
    assertThat(client.read()).isEqualTo(Wire.OK);

    String metric = "heatsink_request_duration_seconds";
    eventually().until(() -> rig.metric(metric + "_count") == 3);
    assertThat(rig.get("/metrics").body())
        .containsPattern(metric + "_bucket\\{kind=\"write\",le=\"0.1\"} [01]\n")
        .contains(metric + "_bucket{kind=\"write\",le=\"5.0\"} 2\n");
  }

  @Test
  void addsAreUnsettledUntilTheOriginTakesTheSettle() {
    run(client, "SET views 0", "HEATSINK HELLO 1 ADDS");
    eventually().until(() -> rig.post("/api/salt?key=views").statusCode() == 200);

    eventually()
        .until(
            () -> repeat(client, 50, "INCRBY views 1"),
            _ -> rig.metric("heatsink_unsettled_adds") > 0);
    assertThat(why("views")).startsWith("Salted");
    eventually().until(() -> rig.metric("heatsink_unsettled_adds") == 0);
  }

  private static void under(Map<RawClient, String> load, ThrowingRunnable assertion) {
    eventually()
        .untilAsserted(() -> {
          load.forEach((client, command) -> repeat(client, 400, command));
          assertion.run();
        });
  }

  private String why(String key) {
    return explain(key).getString("why");
  }

  private JsonObject explain(String key) {
    return json(rig, "/api/explain?key=" + key);
  }

  private static JsonObject json(Front front, String path) {
    return new JsonObject(front.get(path).body());
  }

  private static List<String> names(JsonObject parent, String field) {
    return rows(parent, field).stream().map(row -> row.getString("name")).toList();
  }

  private static List<JsonObject> rows(JsonObject parent, String field) {
    return parent.getJsonArray(field).stream().map(JsonObject.class::cast).toList();
  }
}
