package dev.heatsink.bench.sdk;

import dev.heatsink.client.Heatsink;
import io.lettuce.core.RedisClient;

/** The loopback ports of a Redis and of a node in front of it. Clients have default settings. */
record Servers(int redisPort, int nodePort) {
  static final String HOST = "127.0.0.1";

  Heatsink heatsink() {
    return Heatsink.connect("heatsink://" + HOST + ":" + nodePort);
  }

  String redisUri() {
    return "redis://" + HOST + ":" + redisPort;
  }

  RedisClient lettuce() {
    return RedisClient.create(redisUri());
  }
}
