package dev.heatsink.admin;

import dev.heatsink.heat.Caller;
import dev.heatsink.heat.HotKey;
import dev.heatsink.heat.Rates;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A key in the API: as one node sees it, and as the tier does. */
final class KeyJson {
  private static final int MOST_PARTS = 8;

  private KeyJson() {}

  static JsonObject brief(HotKey key, Explanation explanation) {
    return new JsonObject()
        .put("key", KeyText.of(key.key().bytes()))
        .put("readsPerSecond", Math.round(key.readsPerSecond()))
        .put("writesPerSecond", Math.round(key.writesPerSecond()))
        .put("bytesPerSecond", Math.round(key.bytesPerSecond()))
        .put("treatment", explanation.treatment())
        .put("why", explanation.why());
  }

  static JsonObject full(HotKey key, Explanation explanation, History history) {
    return brief(key, explanation)
        .put("hot", key.hot())
        .put("history", history.toJson())
        .put("callers", parts(key, key.usage().callers(), KeyJson::of))
        .put(
            "commands",
            parts(
                key,
                key.usage().commands(),
                spec ->
                    new JsonObject()
                        .put("name", KeyText.of(spec.name().toUpperCase(Locale.ROOT)))));
  }

  /** Adds up what several nodes say of one key. The busiest of them gives the explanation. */
  static JsonObject sum(List<JsonObject> parts) {
    JsonObject key = JsonRows.sum(parts);
    return key.put("history", History.sum(JsonRows.arrays(parts, "history")))
        .put("callers", shares(key, JsonRows.in(parts, "callers"), "user", "client", "host"))
        .put("commands", shares(key, JsonRows.in(parts, "commands"), "name"));
  }

  static JsonObject of(Caller caller) {
    return new JsonObject()
        .put("user", KeyText.of(caller.user()))
        .put("client", KeyText.of(caller.client()))
        .put("host", caller.host());
  }

  // Callers and commands are counted for a shorter time than the key, so their own rates would not
  // add up to its rate. They only give each part's share of it.
  private static <T> List<JsonObject> parts(
      HotKey key, Map<T, Rates> parts, Function<T, JsonObject> naming) {
    double all = parts.values().stream().mapToDouble(Rates::requests).sum();
    return parts.entrySet().stream()
        .filter(part -> part.getValue().requests() > 0)
        .sorted(Comparator.comparingDouble(part -> -part.getValue().requests()))
        .limit(MOST_PARTS)
        .map(part ->
            naming
                .apply(part.getKey())
                .put(
                    "requestsPerSecond",
                    Math.round(key.requestsPerSecond() * part.getValue().requests() / all)))
        .toList();
  }

  private static List<JsonObject> shares(
      JsonObject key, Stream<JsonObject> rows, String... naming) {
    return JsonRows.merge(rows, JsonRows::sum, naming)
        .limit(MOST_PARTS)
        .map(row -> JsonRows.withShare(row, JsonRows.requests(key)))
        .toList();
  }
}
