package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Commands that only Valkey has. Another origin must be seen to refuse them in its own words. */
class ValkeyCommandsIntegrationTest extends OnSharedCluster {
  @Test
  void clusterScanLeavesOutTheNodesOwnKeys() {
    String direct = cluster.call(cluster.primaries().getFirst(), "CLUSTERSCAN", "0");
    if (direct.startsWith("-")) {
      assertThat(call(client, "CLUSTERSCAN 0")).isEqualTo(direct);
      return;
    }
    List<String> keys = keyOnEachPrimary("k");
    keys.forEach(key -> run(client, "SET " + key + " v"));
    onOwner("SET heatsink:hidden v");
    List<String> found = new ArrayList<>();

    String cursor = "0";
    do {
      List<String> page = texts(client.call("CLUSTERSCAN", cursor));
      cursor = page.getFirst();
      found.addAll(page.subList(1, page.size()));
    } while (!cursor.equals("0"));

    assertThat(found).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void aLinkThatHasDeclaredACapabilityIsNotLentToOthers() {
    String capa = "CLIENT CAPA redirect";
    RawClient other = front.connect();

    assertThat(call(client, capa))
        .isEqualTo(cluster.call(cluster.primaries().getFirst(), capa.split(" ")));

    assertThat(call(other, "CLIENT INFO")).contains("cmd=client|info").doesNotContain("capa=r");
  }
}
