package dev.heatsink.admin;

import static java.util.stream.Collectors.groupingBy;

import dev.heatsink.admin.Peers.Answer;
import dev.heatsink.tier.RingStatus;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The body of {@code /api/tier}: the ring, and the sum of the members' {@link NodeJson}. */
final class TierJson {
  private static final int MOST_NAMES = 20;

  /** A prefix says nothing new if a longer one has this much of its requests. */
  private static final double NEARLY_ALL = 0.95;

  private TierJson() {}

  /** The newest second of the history ended {@code atMillis}. */
  static JsonObject of(RingStatus ring, List<Answer> answers, long atMillis) {
    List<JsonObject> nodes = Answer.bodies(answers);
    List<JsonObject> primaries =
        JsonRows.merge(JsonRows.in(nodes, "primaries"), JsonRows::sum, "address").toList();
    JsonObject tier = RingJson.of(ring);
    JsonRows.in(List.of(tier), "nodes").forEach(row -> addDetails(row, answers));
    return tier.put("requestsPerSecond", JsonRows.total(nodes, "requestsPerSecond"))
        .put("originCommandsPerSecond", JsonRows.total(nodes, "originCommandsPerSecond"))
        .put("history", history(nodes, atMillis))
        .put("nodeSkew", JsonRows.skew(nodes, "requestsPerSecond"))
        .put("primarySkew", JsonRows.skew(primaries, "commandsPerSecond"))
        .put("primaryDemandSkew", JsonRows.skew(primaries, "requestsPerSecond"))
        .put("primaries", primaries)
        .put(
            "hotKeys",
            JsonRows.merge(JsonRows.in(nodes, "hotKeys"), KeyJson::sum, "key")
                .limit(Recorder.MOST_LISTED_KEYS)
                .toList())
        .put("prefixes", top(mostTelling(named(nodes, "prefixes"))))
        .put("users", top(named(nodes, "users")))
        .put("sdks", sdks(nodes));
  }

  private static void addDetails(JsonObject row, List<Answer> answers) {
    Answer answer =
        answers.stream()
            .filter(one -> one.member().id().equals(row.getString("id")))
            .findAny()
            .orElseThrow();
    JsonObject body = Objects.requireNonNullElse(answer.body(), JsonObject.of());
    row.put("directoryVersion", body.getValue("directoryVersion"))
        .put("notReady", body.getValue("notReady"))
        .put(
            "warnings",
            body.getValue("warnings") instanceof JsonArray warnings ? warnings : JsonArray.of())
        .put("problem", answer.problem());
  }

  private static List<JsonObject> history(List<JsonObject> nodes, long atMillis) {
    List<Long> requests = History.sum(JsonRows.arrays(nodes, "requestHistory"));
    List<Long> commands = History.sum(JsonRows.arrays(nodes, "originCommandHistory"));
    int seconds = Math.min(requests.size(), commands.size());
    return IntStream.iterate(seconds, age -> age > 0, age -> age - 1)
        .mapToObj(age ->
            new JsonObject()
                .put("at", atMillis - (age - 1) * Recorder.PERIOD_MILLIS)
                .put("requestsPerSecond", requests.get(requests.size() - age))
                .put("originCommandsPerSecond", commands.get(commands.size() - age)))
        .toList();
  }

  private static List<JsonObject> named(List<JsonObject> nodes, String field) {
    double all = (double) JsonRows.total(nodes, "keysPerSecond");
    return JsonRows.merge(JsonRows.in(nodes, field), JsonRows::sum, "name")
        .map(row -> JsonRows.withShare(row, all))
        .toList();
  }

  private static List<JsonObject> top(List<JsonObject> rows) {
    return rows.stream().limit(MOST_NAMES).toList();
  }

  private static List<JsonObject> mostTelling(List<JsonObject> prefixes) {
    List<JsonObject> busiest = prefixes.stream().limit(3L * MOST_NAMES).toList();
    return busiest.stream()
        .filter(row -> busiest.stream().noneMatch(longer -> isNearlyAllOf(longer, row)))
        .toList();
  }

  private static boolean isNearlyAllOf(JsonObject longer, JsonObject shorter) {
    String name = JsonRows.text(longer, "name");
    String start = JsonRows.text(shorter, "name");
    return name.length() > start.length()
        && name.startsWith(start)
        && JsonRows.requests(longer) >= NEARLY_ALL * JsonRows.requests(shorter);
  }

  // An instance asks every node in turn, each from another port. So one node speaks for each host.
  private static List<JsonObject> sdks(List<JsonObject> nodes) {
    Map<String, List<JsonObject>> byHost = new TreeMap<>();
    for (JsonObject node : nodes) {
      JsonRows.in(List.of(node), "sdks")
          .collect(groupingBy(sdk -> JsonRows.text(sdk, "host")))
          .forEach((host, seen) -> byHost.merge(host, seen, (a, b) -> b.size() > a.size() ? b : a));
    }
    return byHost.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(sdk -> JsonRows.text(sdk, "address")))
        .toList();
  }
}
