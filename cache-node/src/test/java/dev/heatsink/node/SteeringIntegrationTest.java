package dev.heatsink.node;

import static dev.heatsink.node.Front.COMBINED_WRITES;
import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.steer.Mode;
import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SteeringIntegrationTest {
  private static final String SALTED = "+SALTED\r\n";

  @AutoClose
  private final Rig rig =
      Rig.start(settings ->
          settings.maxStaleness("stale:", Duration.ofMinutes(1)).rollout("own:", Mode.OBSERVE));

  private final RawClient client = rig.connect();

  @Test
  void observeEndsCopiesAndCombiningAndBypassEndsTheListing() {
    rig.onOrigin("SET stale:k old", "SET stale:on:k v");
    rig.copy(client, "GET stale:k");
    rig.combine(client, "INCR stale:n");

    order(rig, "rollout?prefix=stale:&mode=observe");
    order(rig, "rollout?prefix=stale:on:&mode=on");
    long hits = rig.metric(COPY_HITS);
    long combined = rig.metric(COMBINED_WRITES);
    rig.onOrigin("SET stale:k new");
    assertThat(repeat(client, 200, "GET stale:k")).containsOnly(bulk("new"));
    repeat(client, 200, "MGET stale:k");
    repeat(client, 200, "INCR stale:n");
    assertThat(rig.metric(COPY_HITS)).isEqualTo(hits);
    assertThat(rig.metric(COMBINED_WRITES)).isEqualTo(combined);
    rig.copy(client, "GET stale:on:k");

    order(rig, "rollout?prefix=secret:&mode=bypass");
    eventually()
        .until(() -> {
          repeat(client, 200, "GET secret:k");
          repeat(client, 100, "GET stale:seen");
          return rig.get("/api/hot-keys").body().contains("stale:seen");
        });
    assertThat(rig.get("/api/hot-keys").body()).doesNotContain("secret:k");
    eventually()
        .alias("the bypassed requests to count in the shares")
        .until(() -> {
          repeat(client, 900, "GET secret:k");
          repeat(client, 100, "GET stale:seen");
          JsonArray prefixes = new JsonObject(rig.get("/api/tier").body()).getJsonArray("prefixes");
          return !prefixes.isEmpty() && prefixes.getJsonObject(0).getDouble("share") < 0.2;
        });

    order(rig, "rollout?prefix=stale:&clear=true");
    rig.copy(client, "GET stale:k");
  }

  @Test
  void theNodesOwnOrdersWinAndNeedNoOrigin() {
    order(rig, "rollout?prefix=own:longer:&mode=on");
    repeat(client, 200, "GET own:longer:k");
    assertThat(rig.metric(COPY_HITS)).isZero();
    order(rig, "rollout?prefix=own:&mode=on&here=true");
    rig.copy(client, "GET own:k");

    rig.redis.kill();
    assertThat(rig.post("/api/rollout?by=ann&prefix=&mode=observe").statusCode()).isEqualTo(409);
    order(rig, "rollout?prefix=&mode=bypass&here=true&for=forever");
    order(rig, "rollout?prefix=own:&clear=true&here=true");
    assertThat(listed(rig, "rollout", "prefix", "mode", "source", "setBy"))
        .containsExactly(
            " bypass node ann", "own: observe node settings", "own:longer: on directory ann");
    assertThat(new JsonObject(rig.get("/api/steering").body()).getString("problem")).isNotNull();
  }

  @Test
  void ordersReachEveryNodeSurviveAFlushAndStayHidden() {
    run(client, "SET k v");
    order(rig, "pin?key=%FF%0A");
    order(rig, "rollout?prefix=gone:&mode=bypass");
    order(rig, "rollout?prefix=brief:&mode=bypass&for=200");
    assertThat(pipeline(client, "DBSIZE", "KEYS *")).containsExactly(integer(1), bulks("k"));
    try (Front other = new Front(rig.redis.uri())) {
      eventually()
          .untilAsserted(() ->
              assertThat(listed(other, "pins", "key", "pinned", "setBy"))
                  .containsExactly("\\xff\\x0a true ann"));

      // The first node may still know the order that is cleared here, and must not bring it back.
      order(other, "rollout?prefix=gone:&clear=true");
      assertThat(pipeline(client, "MULTI", "DBSIZE", "FLUSHALL", "EXEC").get(3)).contains(":1\r\n");
      eventually().until(() -> listed(rig, "rollout", "prefix").equals(List.of("own:")));
      eventually().until(() -> listed(other, "rollout", "prefix").isEmpty());
      eventually().until(() -> rig.askOrigin("EXISTS heatsink:steering"), integer(1)::equals);
    }
    try (Front newcomer = new Front(rig.redis.uri());
        Front stranger = new Front(rig.redis.uri(), settings -> settings.tier("other"))) {
      eventually().until(() -> listed(newcomer, "pins", "pinned"), List.of("true")::equals);
      assertThat(listed(stranger, "pins", "pinned")).isEmpty();
    }
  }

  @Test
  void aPinCopiesAColdKeyAndAnUnpinFreesAHotOne() {
    run(client, "SET cold v", "SET hot v");
    order(rig, "pin?key=cold");
    repeat(client, 2, "GET cold");
    assertThat(rig.metric(COPY_HITS)).isEqualTo(1);

    readUntilTreated("pinned");
    order(rig, "unpin?key=hot");
    readUntilTreated("copied");
    order(rig, "pin?key=hot&clear=true");
    readUntilTreated("pinned");
  }

  @Test
  void aSaltIsFoldedWithItsTotalWhenItsPrefixIsSwitchedOff() {
    RawClient adder = rig.connect();
    run(adder, "HEATSINK HELLO 1 ADDS", "SET views 0");
    order(rig, "salt?key=views");
    long[] total = {0};
    eventually().until(() -> add(adder, total).contains(SALTED));

    order(rig, "rollout?prefix=vi&mode=observe");
    eventually()
        .until(() ->
            !add(adder, total).contains(SALTED)
                && rig.askOrigin("KEYS heatsink:*#*").equals(bulks()));
    assertThat(number(rig.askOrigin("GET views"))).isEqualTo(total[0]);
    assertThat(rig.post("/api/salt?key=views").body()).contains("rollout mode");
  }

  @Test
  void aNodeThatIsDeniedTheKeyOrCannotReadItServesAsBefore() {
    rig.onOrigin("ACL SETUSER narrow on >pw ~heatsink:directory +@all");
    try (Front narrow = new Front(rig.redis.uri().replace("//", "//narrow:pw@"))) {
      narrow.copy(narrow.connect(), "GET k");
      assertThat(narrow.get("/health/ready").statusCode()).isEqualTo(200);
      assertThat(narrow.post("/api/pin?key=k&by=ann").body()).contains("NOPERM");
      order(narrow, "rollout?prefix=k&mode=observe&here=true");
    }
    rig.onOrigin("HSET heatsink:steering format 1 default:head h default:orders [{");
    order(rig, "pin?key=k");
    rig.onOrigin("HSET heatsink:steering format 2 default:head newer default:orders newer");
    assertThat(rig.post("/api/pin?key=j&by=ann").body()).contains("format 2");
    assertThat(rig.askOrigin("HGET heatsink:steering default:orders")).isEqualTo(bulk("newer"));
    assertThat(listed(rig, "pins", "key")).containsExactly("k");
  }

  @Test
  void aBadOrderIsNamed() {
    assertRefused("rollout?mode=on", "'prefix' is missing");
    assertRefused("rollout?prefix=a&mode=off", "on, observe or bypass");
    assertRefused("rollout?prefix=a*&mode=on", "leave out the *");
    assertRefused("rollout?prefix=a*&clear=true", "leave out the *");
    assertRefused("rollout?prefix=a&mode=on&here=yes", "true or false");
    assertRefused("pin?key=k&for=0", "from 1 ms");
    assertRefused("pin?key=k&for=forever", "milliseconds");
    assertRefused("pin?key=heatsink:directory", "reserved");
    assertRefused("pin?key=" + "k".repeat(1025), "at most 1024 bytes");
    assertThat(rig.askOrigin("EXISTS heatsink:steering")).isEqualTo(integer(0));
  }

  private void assertRefused(String order, String problem) {
    HttpResponse<String> response = rig.post("/api/" + order + "&by=ann");
    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains(problem);
  }

  private void readUntilTreated(String treatment) {
    eventually()
        .until(() -> {
          repeat(client, 200, "GET hot");
          return rig.get("/api/hot-keys").body().contains("\"treatment\":\"" + treatment);
        });
  }

  private static List<String> add(RawClient adder, long[] total) {
    List<String> replies = repeat(adder, 10, "INCRBY views 1");
    assertThat(replies).noneMatch(reply -> reply.startsWith("-"));
    total[0] += replies.size();
    return replies;
  }

  private static void order(Front front, String order) {
    HttpResponse<String> response = front.post("/api/" + order + "&by=ann");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  private static List<String> listed(Front front, String list, String... fields) {
    return new JsonObject(front.get("/api/steering").body())
        .getJsonArray(list).stream()
            .map(JsonObject.class::cast)
            .map(entry -> String.join(" ", List.of(fields).stream().map(entry::getString).toList()))
            .toList();
  }
}
