package dev.heatsink.node;

import static dev.heatsink.node.OnSharedCluster.scanAll;
import static dev.heatsink.node.OnSharedCluster.texts;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a client is shown of the key space and the server, on either port. */
class DisguiseIntegrationTest {
  @AutoClose private final Rig rig = Rig.start(settings -> settings.clusterPort(0));
  private final RawClient client = rig.connect();

  @Test
  void theDirectoryIsHiddenInsideATransaction() {
    assertThat(rig.askOrigin("DBSIZE")).isEqualTo(integer(1));

    assertThat(pipeline(client, "MULTI", "RANDOMKEY", "KEYS *", "DBSIZE", "EXEC"))
        .endsWith("*3\r\n" + NIL + bulks() + integer(0));
    assertThat(pipeline(client, "MULTI", "SET k v", "DBSIZE", "FLUSHALL", "DBSIZE", "EXEC"))
        .endsWith("*4\r\n" + OK + integer(1) + OK + integer(0));
    assertThat(pipeline(client, "MULTI", "DBSIZE", "DISCARD", "MULTI", "INCR k", "EXEC", "DBSIZE"))
        .endsWith("*1\r\n" + integer(1), integer(1));
  }

  @Test
  void aUserWhoIsDeniedTheDirectoryStillCountsWithoutIt() {
    rig.onOrigin("ACL SETUSER clerk on >secret ~app:* +@all");
    run(client, "AUTH clerk secret", "SET app:1 v");

    assertThat(pipeline(client, "DBSIZE", "SELECT 1", "SET app:1 v", "DBSIZE"))
        .containsExactly(integer(1), OK, OK, integer(1));
  }

  @Test
  void aTunnelIsRefusedReservedKeysInOrder() {
    run(client, "HELLO 3", "CLIENT TRACKING ON");

    List<String> replies = pipeline(client, "INCR k", "DEL heatsink:directory", "INCR k");

    assertThat(replies).startsWith(integer(1)).endsWith(integer(2));
    assertThat(replies.get(1)).startsWith("-").contains("Heatsink reserves");
  }

  @Test
  void theClusterPortCallsItselfACluster() {
    try (RawClient member = RawClient.connect(rig.node.clusterPort())) {
      assertThat(call(member, "INFO")).contains("cluster_enabled:1", "_mode:cluster");
      assertThat(texts(call(member, "HELLO 3"))).containsSequence("mode", "cluster");
      assertThat(pipeline(member, "READONLY", "ASKING", "READWRITE")).containsOnly(OK);
      assertThat(pipeline(member, "RESET", "CLUSTER KEYSLOT k")).endsWith(integer(7629));
    }
  }

  @Test
  void whatClusterClientsGatherFromAllNodesAddsUp() {
    List<String> keys = IntStream.range(0, 301).mapToObj(i -> "k" + i).toList();
    keys.forEach(key -> run(client, "SET " + key + " v"));

    try (Node second = rig.startAnotherNode(settings -> settings.clusterPort(0));
        RawClient one = RawClient.connect(rig.node.clusterPort());
        RawClient other = RawClient.connect(second.clusterPort())) {
      eventually()
          .untilAsserted(() -> {
            List<String> theirs = scanAll(other, "");
            assertThat(theirs)
                .hasSizeBetween(90, 210)
                .doesNotContainAnyElementsOf(scanAll(one, ""));
            assertThat(texts(call(one, "KEYS *") + call(other, "KEYS *")))
                .containsExactlyInAnyOrderElementsOf(keys);
            assertThat(number(call(one, "DBSIZE")) + number(call(other, "DBSIZE"))).isEqualTo(301);
          });
    }
  }
}
