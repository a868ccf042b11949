package dev.heatsink.origin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.fuzz.Target;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What says where an origin is, for the fuzzer. */
public final class OriginTargets {
  public static final List<Target> ALL =
      List.of(
          Target.of(
              "cluster-nodes",
              OriginTargets::clusterNodes,
              "a 10.0.0.1:7000@17000,one myself,master - 0 0 1 connected 0-99 200 [5->-b]\n"
                  + "b ::1:7001@17001,,shard-id=c master,fail? - 0 0 2 connected 100-199\n"
                  + "c :0@0 slave,noaddr a 0 0 1 disconnected\n",
              "a b"),
          Target.of(
              "uris",
              OriginTargets::uri,
              "redis://user:p%40ss@example.com:6379",
              "rediss://[::1]",
              "redis://my_redis",
              "redis://user:p%40\267",
              "redis-sentinel://:pass@a:26379,b_c:26380#primary"));

  private OriginTargets() {}

  private static void clusterNodes(String text) {
    ClusterMap map;
    try {
      map = ClusterMap.parse(text, new Address("asked", 1), "one");
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertEquals(HashSlot.COUNT, map.owners().size());
    assertTrue(map.members().keySet().containsAll(map.primaries()));
    assertTrue(map.members().keySet().containsAll(map.suspects()));
  }

  private static void uri(String text) {
    if (!text.isEmpty()) {
      anyPasswordCanBeGiven(text);
    }
    OriginUri uri;
    try {
      uri = OriginUri.parse(text);
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertFalse(uri.seeds().isEmpty());
    OriginUri again = OriginUri.parse(uri.toString());
    assertEquals(uri.seeds(), again.seeds());
    assertEquals(uri.sentinelName(), again.sentinelName());
    assertEquals(uri.tls().isSsl(), again.tls().isSsl());
    assertEquals(List.of(), again.credentials());
  }

  private static void anyPasswordCanBeGiven(String password) {
    String encoded = URLEncoder.encode(password, StandardCharsets.UTF_8).replace("+", "%20");
    OriginUri uri = OriginUri.parse("redis://user:" + encoded + "@host:1");
    String bytes =
        new String(password.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    assertEquals(List.of("user", bytes), uri.credentials());
    assertEquals("redis://host:1", uri.toString());
  }
}
