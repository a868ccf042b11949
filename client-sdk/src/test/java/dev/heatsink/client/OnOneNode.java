package dev.heatsink.client;

import dev.heatsink.node.Node;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Tests on one node in front of Redis. The node allows staleness, which the SDK must not get. */
abstract class OnOneNode {
  static RedisServer redis;
  static Node node;

  @AutoClose final Rig rig = new Rig();
  RawClient direct;
  Heatsink heatsink;

  @BeforeAll
  static void startServers() {
    redis = RedisServer.start();
    node = Rig.startNode(redis.uri(), settings -> settings.maxStaleness(Duration.ofSeconds(30)));
  }

  @AfterAll
  static void stopServers() {
    node.close();
    redis.close();
  }

  @BeforeEach
  void connect() {
    direct = rig.own(redis.connect());
    direct.call("FLUSHALL");
    direct.call("CONFIG", "RESETSTAT");
    heatsink = rig.client(node.port());
  }

  long ttl(String key) {
    return Long.parseLong(direct.call("PTTL", key).substring(1).trim());
  }

  /** Returns how often Redis has run a command in this test. */
  long calls(String command) {
    Matcher calls =
        Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
            .matcher(direct.call("INFO", "commandstats"));
    return calls.find() ? Long.parseLong(calls.group(1)) : 0;
  }
}
