package dev.heatsink.node;

import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** To a connection, a node on a cluster looks like one standalone Redis. */
class ClusterConnectionIntegrationTest extends OnSharedCluster {
  @Test
  void theNodeCallsItselfStandalone() {
    try (RedisServer bare = RedisServer.start();
        RawClient reference = bare.connect()) {
      String[] commands = {"CLUSTER INFO", "CLUSTER SLOTS", "CLUSTER NODES"};
      assertThat(pipeline(client, commands)).isEqualTo(pipeline(reference, commands));
    }
    assertThat(pipeline(client, "INFO", "INFO cluster", "HELLO 3", "INFO all"))
        .filteredOn(reply -> !reply.startsWith("%"))
        .hasSize(3)
        .allSatisfy(
            info -> assertThat(info).contains("cluster_enabled:0").doesNotContain("_mode:cluster"));
    assertThat(pipeline(client, "HELLO 3", "HELLO 2"))
        .allSatisfy(hello -> assertThat(texts(hello)).containsSequence("mode", "standalone"));
  }

  @Test
  void trackingIsRefusedAndTheConnectionGoesOn() {
    run(client, "HELLO 3");

    assertThat(call(client, "CLIENT TRACKING ON"))
        .startsWith("-")
        .containsIgnoringCase("tracking")
        .containsIgnoringCase("cluster");
    for (String key : keyOnEachPrimary("k")) {
      assertThat(call(client, "INCR " + key)).isEqualTo(integer(1));
    }
  }

  @Test
  void aBlockedClientIsWokenOnAnyPrimary() {
    RawClient other = front.connect();
    for (String key : keyOnEachPrimary("queue")) {
      client.send("BLPOP", key, "0");
      eventually()
          .until(() ->
              cluster.call(cluster.owner(key), "INFO", "clients").contains("\nblocked_clients:1"));

      assertThat(call(other, "RPUSH " + key + " job")).isEqualTo(integer(1));
      assertThat(client.read()).isEqualTo(bulks(key, "job"));
      assertThat(call(client, "BLPOP " + key + " 0.01")).isEqualTo("*-1\r\n");
    }
  }

  @Test
  void aSubscriberHearsWhatIsPublishedAnywhere() {
    assertThat(texts(call(client, "SUBSCRIBE news"))).containsExactly("subscribe", "news");

    run(front.connect(), "PUBLISH news through");
    assertThat(client.read()).isEqualTo(bulks("message", "news", "through"));
    onEveryPrimary("PUBLISH news straight");
    assertThat(read(client, 3)).containsOnly(bulks("message", "news", "straight"));
  }

  @Test
  void aShardChannelWorksOnAnyPrimary() {
    for (String channel : keyOnEachPrimary("news")) {
      RawClient subscriber = front.connect();
      assertThat(texts(call(subscriber, "SSUBSCRIBE " + channel)))
          .containsExactly("ssubscribe", channel);

      assertThat(call(client, "PUBSUB SHARDNUMSUB " + channel)).endsWith(integer(1));
      assertThat(texts(call(client, "PUBSUB SHARDCHANNELS"))).contains(channel);
      assertThat(call(client, "SPUBLISH " + channel + " hello")).isEqualTo(integer(1));
      assertThat(subscriber.read()).isEqualTo(bulks("smessage", channel, "hello"));
    }
  }

  @Test
  void aSubscriberOutlivesALinkThatItNoLongerNeeds() {
    List<String> channels = keyOnEachPrimary("news");
    RawClient subscriber = front.connect();
    run(subscriber, "CLIENT SETNAME leaving");
    run(subscriber, "SSUBSCRIBE " + channels.get(0), "SSUBSCRIBE " + channels.get(1));
    run(subscriber, "SUNSUBSCRIBE " + channels.get(1));
    long lost = front.metric("heatsink_links_lost_total");

    RedisServer unused = cluster.owner(channels.get(1));
    unused
        .run("CLIENT", "LIST")
        .lines()
        .filter(link -> link.contains(" name=leaving "))
        .forEach(
            link -> unused.run("CLIENT", "KILL", "ID", link.replaceFirst("id=(\\d+) .*", "$1")));
    eventually().until(() -> front.metric("heatsink_links_lost_total") > lost);

    assertThat(call(client, "SPUBLISH " + channels.get(0) + " hello")).isEqualTo(integer(1));
    assertThat(subscriber.read()).isEqualTo(bulks("smessage", channels.get(0), "hello"));
  }

  @Test
  void migrateFindsTheKeysThatFollowItsPlaceholder() {
    for (String key : keyOnEachPrimary("absent")) {
      client.send("MIGRATE", "127.0.0.1", "" + front.node.port(), "", "0", "1000", "KEYS", key);
      assertThat(client.read()).isEqualTo("+NOKEY\r\n");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aSubscriberGetsTheBytesThatRedisGives(int protocol) {
    String commands =
        Wire.frames(
            ("UNSUBSCRIBE; SUBSCRIBE; SUBSCRIBE a b; PSUBSCRIBE c* __keyevent@0__:*; PING; PING x;"
                    + " GET k; SSUBSCRIBE a; SSUBSCRIBE b; SUNSUBSCRIBE a; SUNSUBSCRIBE;"
                    + " SUNSUBSCRIBE; UNSUBSCRIBE a; UNSUBSCRIBE; PUNSUBSCRIBE c*; PUNSUBSCRIBE;"
                    + " INCR a; INCR b; SUBSCRIBE a; RESET; INCR c")
                .split("; "));
    try (RedisServer bare = RedisServer.start();
        RawClient reference = bare.connect()) {
      for (RawClient subscriber : List.of(client, reference)) {
        run(subscriber, "HELLO " + protocol);
        subscriber.sendRaw(commands);
      }

      assertThat(read(client, 23)).isEqualTo(read(reference, 23));
    }
  }

  @Test
  void keyspaceEventsComeFromEveryPrimary() {
    RawClient writer = front.connect();
    run(writer, "CONFIG SET notify-keyspace-events E$");
    run(client, "SUBSCRIBE __keyevent@0__:set");
    try {
      for (String key : keyOnEachPrimary("k")) {
        run(writer, "SET " + key + " v");
        assertThat(client.read()).isEqualTo(bulks("message", "__keyevent@0__:set", key));
      }
    } finally {
      writer.call("CONFIG", "SET", "notify-keyspace-events", "");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PING", "WATCH {jobs}lock"})
  void aBlockedClientThatLeavesTakesNothing(String before) {
    run(client, before);
    client.send("BLPOP", "jobs", "0");
    eventually().until(() -> blockedOnJobs(1));

    client.close();

    eventually().until(() -> blockedOnJobs(0));
    assertThat(pipeline(front.connect(), "RPUSH jobs a", "LLEN jobs")).containsOnly(integer(1));
  }

  private boolean blockedOnJobs(int clients) {
    return cluster
        .call(cluster.owner("jobs"), "INFO", "clients")
        .contains("\nblocked_clients:" + clients);
  }

  @Test
  void aRespThreeSubscriberStillReachesEveryPrimary() {
    run(client, "HELLO 3", "SUBSCRIBE news");

    for (String key : keyOnEachPrimary("k")) {
      assertThat(call(client, "INCR " + key)).isEqualTo(integer(1));
    }
  }
}
