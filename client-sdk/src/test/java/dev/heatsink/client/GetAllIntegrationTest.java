package dev.heatsink.client;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class GetAllIntegrationTest extends OnOneNode {
  @Test
  void nearHitsFetchedKeysAbsencesAndRepeatsEachKeepTheirPlace() {
    MeterRegistry meters = new SimpleMeterRegistry();
    Heatsink client =
        rig.own(Heatsink.builder(Rig.uri(node.port())).meterRegistry(meters).connect());
    Cache<String> cache = client.cache("c:", Codec.string()).maxStaleness(Rig.MINUTE).build();
    direct.call("SET", "c:hot", "h");
    int[] round = {0};
    Rig.until(() -> {
      String first = "first" + ++round[0];
      String last = "last" + round[0];
      direct.call("MSET", "c:" + first, "f", "c:" + last, "l");
      assertThat(cache.getAll(List.of(first, "no" + first, first, "hot", "hot", last)))
          .containsExactly(entry(first, "f"), entry("hot", "h"), entry(last, "l"));
      return Rig.nearHits(meters) > 0;
    });
  }
}
