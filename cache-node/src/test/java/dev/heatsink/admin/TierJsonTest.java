package dev.heatsink.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.admin.Peers.Answer;
import dev.heatsink.tier.Listing;
import dev.heatsink.tier.RingStatus;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TierJsonTest {
  @Test
  void aKeysRatesAndCallersAddUpAndTheBusiestNodeGivesTheVerdict() {
    JsonObject tier =
        sum(
            """
            {"hotKeys": [{"key": "k", "readsPerSecond": 100, "treatment": "passed", "history": [7],
              "callers": [{"user": "ann", "requestsPerSecond": 100}]}]}\
            """,
            """
            {"hotKeys": [{"key": "k", "readsPerSecond": 300, "treatment": "pinned", "history": [1, 2],
              "callers": [{"user": "ann", "requestsPerSecond": 200},
                          {"user": "bob", "requestsPerSecond": 100}]}]}\
            """);

    assertThat(tier.getJsonArray("hotKeys"))
        .isEqualTo(
            new JsonArray(
                """
                [{"key": "k", "readsPerSecond": 400, "treatment": "pinned", "history": [1, 9],
                  "callers": [{"user": "ann", "requestsPerSecond": 300, "share": 0.75},
                              {"user": "bob", "requestsPerSecond": 100, "share": 0.25}],
                  "commands": []}]\
                """));
  }

  @Test
  void aYoungNodesHistoryJoinsAtTheNewestEnd() {
    JsonObject tier =
        sum(
            """
            {"requestsPerSecond": 30, "requestHistory": [10, 30], "originCommandHistory": [1, 3]}\
            """,
            """
            {"requestsPerSecond": 10, "requestHistory": [10], "originCommandHistory": [1]}\
            """);

    assertThat(tier.getDouble("nodeSkew")).isEqualTo(1.5);
    assertThat(tier.getJsonArray("history"))
        .isEqualTo(
            new JsonArray(
                """
                [{"at": 4000, "requestsPerSecond": 10, "originCommandsPerSecond": 1},
                 {"at": 5000, "requestsPerSecond": 40, "originCommandsPerSecond": 4}]\
                """));
  }

  @Test
  void aPrefixIsLeftOutIfALongerOneSaysItAll() {
    JsonObject tier =
        sum(
            """
            {"keysPerSecond": 200, "prefixes": [
              {"name": "a:", "readsPerSecond": 120}, {"name": "a:1:", "readsPerSecond": 119},
              {"name": "b:", "readsPerSecond": 80}, {"name": "b:1:", "readsPerSecond": 40}]}\
            """);

    assertThat(JsonRows.in(List.of(tier), "prefixes").map(row -> row.getString("name")))
        .containsExactly("a:1:", "b:", "b:1:");
  }

  @Test
  void anSdkInstanceThatEveryNodeSeesIsListedOnce() {
    JsonObject tier =
        sum(
            """
            {"sdks": [{"host": "a", "address": "a:1"}, {"host": "b", "address": "b:1"}]}\
            """,
            """
            {"sdks": [{"host": "a", "address": "a:2"}, {"host": "a", "address": "a:3"}]}\
            """);

    assertThat(JsonRows.in(List.of(tier), "sdks").map(row -> row.getString("address")))
        .containsExactly("a:2", "a:3", "b:1");
  }

  @Test
  void fieldsOfAnotherShapeCountAsEmpty() {
    JsonObject tier =
        sum(
            """
            {"requestsPerSecond": "many", "hotKeys": [3], "users": {}, "requestHistory": [null]}\
            """,
            """
            {"requestsPerSecond": 5}\
            """);

    assertThat(tier.getLong("requestsPerSecond")).isEqualTo(5);
    assertThat(tier.getJsonArray("hotKeys")).isEmpty();
  }

  private static JsonObject sum(String... bodies) {
    List<Answer> answers =
        IntStream.range(0, bodies.length)
            .mapToObj(i ->
                new Answer(Listing.of("::1", i + 1, 0, "", 1), new JsonObject(bodies[i]), null))
            .toList();
    List<RingStatus.Row> rows =
        answers.stream().map(answer -> new RingStatus.Row(answer.member(), 0, null)).toList();
    RingStatus ring = new RingStatus("default", 1, "", "", null, rows, Map.of());
    return new JsonObject(TierJson.of(ring, answers, 5000).encode());
  }
}
