package dev.heatsink.admin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Rates;
import dev.heatsink.heat.Sdk;
import dev.heatsink.heat.Survey;
import io.netty.util.NetUtil;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The body of {@code /api/node}: this node's part of {@code /api/tier}, of a bounded size. */
final class NodeJson {
  /** No prefix reads like this, since each ends in a colon. */
  private static final String NO_PREFIX = "(no prefix)";

  private static final int MOST_NAMES = 100;
  private static final int MOST_SDKS = 1000;

  private NodeJson() {}

  static JsonObject of(NodeStatus node, Recorder recorder) {
    Survey survey = recorder.survey();
    Map<Key, Rates> prefixes = new HashMap<>(survey.prefixes());
    prefixes.putAll(survey.families());
    return new JsonObject()
        .put("directoryVersion", node.tier().version())
        .put("notReady", node.problem())
        .put(
            "warnings",
            Stream.concat(recorder.refusing().stream(), node.warnings().stream()).toList())
        .put("requestsPerSecond", recorder.requests().latest())
        .put("originCommandsPerSecond", recorder.originCommands().latest())
        .put("keysPerSecond", Math.round(survey.total().requests()))
        .put("requestHistory", recorder.requests().toJson())
        .put("originCommandHistory", recorder.originCommands().toJson())
        .put("primaries", node.primaries().stream().map(one -> primary(one, recorder)).toList())
        .put(
            "hotKeys",
            recorder.hotKeys().stream()
                .limit(Recorder.MOST_LISTED_KEYS)
                .map(key ->
                    KeyJson.full(key, Explanation.of(key, node), recorder.historyOf(key.key())))
                .toList())
        .put("prefixes", busiest(prefixes, NodeJson::nameOf))
        .put("users", busiest(survey.users(), KeyText::of))
        .put("sdks", survey.sdks().stream().limit(MOST_SDKS).map(NodeJson::sdk).toList());
  }

  private static String nameOf(Key prefix) {
    return prefix.length() == 0 ? NO_PREFIX : KeyText.of(prefix.bytes());
  }

  private static JsonObject primary(Address primary, Recorder recorder) {
    Rates asked = recorder.survey().primaries().getOrDefault(primary, Rates.NONE);
    return new JsonObject()
        .put("address", primary.toString())
        .put("requestsPerSecond", Math.round(asked.requests()))
        .put("commandsPerSecond", Math.round(recorder.commandsPerSecond(primary)));
  }

  private static <T> List<JsonObject> busiest(Map<T, Rates> byName, Function<T, String> naming) {
    return byName.entrySet().stream()
        .filter(named -> Math.round(named.getValue().requests()) > 0)
        .sorted(Comparator.comparingDouble(named -> -named.getValue().requests()))
        .limit(MOST_NAMES)
        .map(named ->
            new JsonObject()
                .put("name", naming.apply(named.getKey()))
                .put("readsPerSecond", Math.round(named.getValue().reads()))
                .put("writesPerSecond", Math.round(named.getValue().writes()))
                .put("bytesPerSecond", Math.round(named.getValue().bytes())))
        .toList();
  }

  private static JsonObject sdk(Sdk sdk) {
    return KeyJson.of(sdk.caller())
        .put("address", NetUtil.toSocketAddressString(sdk.caller().host(), sdk.port()))
        .put("directoryVersion", sdk.directoryVersion());
  }
}
