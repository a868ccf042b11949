package dev.heatsink.client;

import static dev.heatsink.client.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.node.Node;
import dev.heatsink.testkit.AdminPort;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.net.http.HttpResponse;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RulesIntegrationTest {
  private final Rig rig = new Rig();

  private final RedisServer home = rig.own(RedisServer.start());

  @AfterEach
  void stop() throws Exception {
    rig.close();
  }

  @Test
  void aGroupsNodesServeItsKeysWhileTheyLive() {
    Node common = rig.node(home.uri());
    Node own = rig.own(Rig.startNode(home.uri(), settings -> settings.tier("giant")));
    Heatsink client = rig.client(common.port());
    order(common, "/api/rule?prefix=giant:&group=giant&owner=ann");

    until(() -> writesReaching(own, client, "giant:") >= 200);
    assertThat(writesReaching(common, client, "giant:")).isLessThan(50);
    assertThat(writesReaching(own, client, "small:")).isLessThan(50);

    own.drain();
    assertThat(writesReaching(common, client, "giant:")).isGreaterThanOrEqualTo(200);
  }

  @Test
  void loadersAndSaltedCountersFollowAMove() {
    RedisServer big = rig.own(RedisServer.start());
    Node node = rig.own(Rig.startNode(home.uri(), settings -> settings.origin("big", big.uri())));
    Heatsink client = rig.client(node.port());
    Counter views = client.counter("t:views");
    views.add(1);
    order(node, "/api/salt?key=t:views");
    long[] added = {1};
    // A salt takes adds only once the node has looked it over, and the move soon folds it.
    until(() -> {
      views.add(1);
      added[0]++;
      return metric(node, "heatsink_salted_adds_total") > 0;
    });

    order(node, "/api/move?action=move&prefix=t:&to=big&owner=ann&rate=1000");
    until(() -> {
      views.add(1);
      added[0]++;
      return new AdminPort(node.adminPort()).get("/api/rules").body().contains("\"over\":true");
    });

    assertThat(rig.own(big.connect()).call("GET", "t:views"))
        .isEqualTo(RawClient.bulk("" + added[0]));
    assertThat(client.cache("t:", Codec.string()).ttl(Rig.MINUTE).build().get("1", _ -> "loaded"))
        .isEqualTo("loaded");
    until(() -> rig.own(big.connect()).call("EXISTS", "t:1").equals(":1\r\n"));
  }

  private long writesReaching(Node node, Heatsink client, String prefix) {
    long before = metric(node, "heatsink_requests_total");
    IntStream.range(0, 200).forEach(i -> client.counter(prefix + i).addAndGet(1));
    return metric(node, "heatsink_requests_total") - before;
  }

  private static long metric(Node node, String name) {
    return new AdminPort(node.adminPort()).metric(name);
  }

  private static void order(Node node, String path) {
    HttpResponse<String> response = new AdminPort(node.adminPort()).post(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }
}
