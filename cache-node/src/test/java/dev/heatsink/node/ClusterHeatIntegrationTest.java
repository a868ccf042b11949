package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Hot keys are copied and combined on every primary, and stay exact. */
class ClusterHeatIntegrationTest extends OnSharedCluster {
  @Test
  void copiesFollowWritesThatGoStraightToTheCluster() {
    List<String> keys = keyOnEachPrimary("hot");
    keys.forEach(key -> onOwner("SET " + key + " old"));

    for (String key : keys) {
      for (int version = 0; version < 3; version++) {
        front.copy(client, "GET " + key);
        onOwner("SET " + key + " " + version);
        assertThat(call(client, "GET " + key)).isEqualTo(bulk("" + version));
      }
    }
  }

  @Test
  void aScatteredReadUsesCopiesAndSeesWrites() {
    List<String> keys = keyOnEachPrimary("hot");
    keys.forEach(key -> onOwner("SET " + key + " old"));
    String read = "MGET " + String.join(" ", keys);
    assertThat(front.copy(client, read)).isEqualTo(bulks("old", "old", "old"));

    onOwner("SET " + keys.get(1) + " new");
    assertThat(call(client, read)).isEqualTo(bulks("old", "new", "old"));
    assertThat(pipeline(client, "DEL " + keys.get(0) + " " + keys.get(2), read))
        .containsExactly(integer(2), "*3\r\n" + NIL + bulk("new") + NIL);
  }

  @Test
  void combinedIncrementsCountBesideDirectOnes() {
    for (String key : keyOnEachPrimary("counter")) {
      long count = number(front.combine(client, "INCR " + key));
      assertThat(onOwner("INCRBY " + key + " 1000")).isEqualTo(integer(count + 1000));

      assertThat(repeat(client, 20, "INCR " + key))
          .isEqualTo(
              LongStream.rangeClosed(count + 1001, count + 1020).mapToObj(Wire::integer).toList());
    }
  }

  @Test
  void aKeyCreatedAfterItsEmptySlotMovedIsSeen() {
    for (int i = 0; i < 20; i++) {
      assertThat(repeat(client, 32, "GET absent")).containsOnly(NIL);
    }

    cluster.beginMigration("absent", primaryWithout("absent")).finish();
    onOwner("SET absent here");

    assertThat(call(client, "GET absent")).isEqualTo(bulk("here"));
  }
}
