package dev.heatsink.admin;

import static dev.heatsink.admin.Routes.Kind.OPEN;
import static dev.heatsink.admin.Routes.Kind.PRIVATE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.admin.Peers.Answer;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.tier.Listing;
import dev.heatsink.tier.RingStatus;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The whole tier, from any node. Each question has a twin under {@code /api/node}, which a node
 * answers for itself alone, and which the node that was asked puts to all the others.
 */
final class TierEndpoints {
  private static final long MAX_LOADS_MILLIS = 1000;
  private static final String NODE = "/api/node";
  private static final String NODE_KEY = "/api/node/key";

  private final NodeStatus node;
  private final Recorder recorder;
  private final Peers peers;
  private @Nullable Future<JsonObject> gathering;

  TierEndpoints(NodeStatus node, Recorder recorder, Peers peers) {
    this.node = node;
    this.recorder = recorder;
    this.peers = peers;
  }

  void addTo(Routes routes) {
    routes.add(OPEN, "/api/ring", exchange -> answer(exchange, ring().map(RingJson::of)));
    routes.add(PRIVATE, "/api/tier", exchange -> answer(exchange, tier()));
    routes.add(PRIVATE, "/api/explain", exchange -> answerForKey(exchange, this::explain));
    routes.add(PRIVATE, NODE, exchange -> answer(exchange, ownPart()));
    routes.add(PRIVATE, NODE_KEY, exchange -> answerForKey(exchange, this::ownPart));
  }

  private static void answer(Exchange exchange, Future<JsonObject> body) {
    body.onSuccess(json -> exchange.json(200, json))
        .onFailure(failure -> exchange.text(503, "The node cannot tell: " + failure.getMessage()));
  }

  private static void answerForKey(Exchange exchange, Function<byte[], Future<JsonObject>> body) {
    String key = exchange.key("key", "");
    if (key.isEmpty()) {
      exchange.text(400, "Name a key, %-encoded: ?key=product:42");
    } else {
      answer(exchange, body.apply(key.getBytes(ISO_8859_1)));
    }
  }

  private Future<RingStatus> ring() {
    return Future.fromCompletionStage(node.tier().statusWithLoads(), Vertx.currentContext())
        .timeout(MAX_LOADS_MILLIS, TimeUnit.MILLISECONDS)
        .otherwise(_ -> node.tier().status());
  }

  /** Those who ask while the members are being asked share that answer. */
  private Future<JsonObject> tier() {
    if (gathering == null || gathering.isComplete()) {
      gathering = ring().compose(this::gather);
    }
    return gathering;
  }

  private Future<JsonObject> gather(RingStatus ring) {
    long at = recorder.recordedAtMillis();
    return askAll(ring.nodes().stream().map(RingStatus.Row::member).toList(), NODE, ownPart())
        .map(answers -> TierJson.of(ring, answers, at));
  }

  private Future<JsonObject> explain(byte[] key) {
    Key listed = listedPart(key);
    int slot = HashSlot.of(key);
    String query = URLEncoder.encode(new String(listed.bytes(), ISO_8859_1), ISO_8859_1);
    Future<JsonObject> own = ownPart(key);
    Future<List<Answer>> answers = askAll(node.tier().members(), NODE_KEY + "?key=" + query, own);
    Future<List<Optional<Address>>> primary = node.askLoops(heat -> heat.primaryOf(listed, slot));
    return Future.all(own, answers, primary)
        .map(_ ->
            explanation(own.result(), answers.result(), slot)
                .put("primary", primary.result().getFirst().map(Address::toString).orElse(null)));
  }

  private JsonObject explanation(JsonObject own, List<Answer> answers, int slot) {
    List<JsonObject> parts = Answer.bodies(answers);
    List<String> servers = node.tier().serversOf(slot).stream().map(Listing::address).toList();
    JsonObject sum = KeyJson.sum(parts.isEmpty() ? List.of(own) : parts);
    sum.remove("run");
    return sum.put("slot", slot)
        .put("owner", servers.isEmpty() ? null : servers.getFirst())
        .put("servers", servers)
        .put("nodes", answers.stream().map(TierEndpoints::summary).toList());
  }

  private static JsonObject summary(Answer answer) {
    JsonObject body = answer.body();
    return new JsonObject()
        .put("address", answer.member().address())
        .put("requestsPerSecond", body == null ? null : Math.round(JsonRows.requests(body)))
        .put("treatment", body == null ? null : JsonRows.text(body, "treatment"))
        .put("problem", answer.problem());
  }

  private Future<List<Answer>> askAll(List<Listing> members, String uri, Future<JsonObject> own) {
    Listing self = node.tier().self();
    List<Future<Answer>> answers =
        members.stream()
            .map(member ->
                member.id().equals(self.id())
                    ? own.map(body -> new Answer(member, body, null))
                    : peers.ask(self, member, uri))
            .toList();
    return Future.all(answers).map(all -> all.list());
  }

  private Future<JsonObject> ownPart() {
    return Future.succeededFuture(Peers.signed(NodeJson.of(node, recorder), node.tier().self()));
  }

  private Future<JsonObject> ownPart(byte[] name) {
    Key key = listedPart(name);
    return node.askLoops(heat -> heat.find(key))
        .map(parts -> parts.stream().reduce(HotKey::plus).orElseThrow())
        .map(found -> KeyJson.full(found, Explanation.of(found, node), recorder.historyOf(key)))
        .map(body -> Peers.signed(body, node.tier().self()));
  }

  private static Key listedPart(byte[] key) {
    return Key.of(Arrays.copyOf(key, Math.min(key.length, Heat.MAX_LISTED_KEY_BYTES)));
  }
}
