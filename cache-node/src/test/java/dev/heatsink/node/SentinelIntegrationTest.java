package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.callOnceLinked;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisSentinel;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node serves from the primary that the sentinels name, and follows them when that changes. */
class SentinelIntegrationTest {
  @Test
  void aFailoverIsFollowedWhileTheOldPrimaryStillCallsItselfMaster() {
    try (RedisSentinel group = RedisSentinel.start(1);
        Front front = new Front(group.uri())) {
      RedisServer old = group.primary();
      RawClient client = clientWithCopy(front);

      RedisServer promoted = group.failOver();

      assertFollows(group, promoted, client);
      assertThat(group.run(old, "INFO", "replication")).contains("role:master");
      assertThat(group.run(old, "GET", "k")).isEqualTo(bulk("old"));
      front.copy(client, "GET k");
      group.run(promoted, "SET", "k", "newest");
      assertThat(call(client, "GET k")).isEqualTo(bulk("newest"));
    }
  }

  @Test
  void aKilledPrimaryIsReplaced() {
    try (RedisSentinel group = RedisSentinel.start(1);
        Front front = new Front(group.uri())) {
      RawClient client = clientWithCopy(front);
      RedisServer replica = group.replica();

      group.primary().kill();
      group.awaitPromotion(replica);
      group.run(replica, "SET", "k", "1");

      assertThat(callOnceLinked(client, "GET k")).isEqualTo(bulk("1"));
      assertThat(call(client, "WAIT 0 10"))
          .as("for a write to the old primary")
          .startsWith("-ERR Heatsink");
      assertThat(call(client, "INCR k")).isEqualTo(integer(2));
      assertThat(call(client, "WAIT 0 10")).isEqualTo(integer(0));
    }
  }

  @Test
  void sentinelsMayBeDownAtTheStartOrGoDownLater() {
    try (RedisSentinel group = RedisSentinel.start(3)) {
      group.sentinels().get(0).kill();
      try (Front front = new Front(group.uri())) {
        RawClient client = clientWithCopy(front);
        group.sentinels().get(1).kill();

        assertFollows(group, group.failOver(), client);
      }
    }
  }

  @ParameterizedTest(name = "sentinel password \"{0}\"")
  @ValueSource(strings = {"", "secret"})
  void thePasswordInTheUriIsNoClientsPassword(String sentinelPassword) {
    try (RedisSentinel group = RedisSentinel.start(1, "secret", sentinelPassword);
        Front front = new Front(group.uri().replace("//", "//default:secret@"))) {
      RawClient client = front.connect();
      assertThat(call(client, "GET k")).startsWith("-NOAUTH");
      assertThat(call(client, "AUTH wrong")).startsWith("-WRONGPASS");
      run(client, "AUTH secret", "SET k old");

      assertFollows(group, group.failOver(), client);
    }
  }

  @Test
  void anUnknownNameStopsTheStart() {
    try (RedisSentinel group = RedisSentinel.start(1)) {
      assertThatThrownBy(
              () -> new Front("redis-sentinel://" + group.addresses() + "#nosuch").close())
          .isInstanceOf(StartException.class)
          .hasMessageContaining("nosuch");
    }
  }

  private static RawClient clientWithCopy(Front front) {
    RawClient client = front.connect();
    run(client, "SET k old");
    assertThat(front.copy(client, "GET k")).isEqualTo(bulk("old"));
    return client;
  }

  private static void assertFollows(RedisSentinel group, RedisServer promoted, RawClient client) {
    group.run(promoted, "SET", "k", "1");
    // The announcement may still be on its way. The old primary stays one for eight seconds.
    eventually()
        .atMost(Duration.ofSeconds(5))
        .until(() -> call(client, "GET k"), bulk("1")::equals);
    assertThat(call(client, "INCR k")).isEqualTo(integer(2));
    assertThat(group.run(promoted, "GET", "k")).isEqualTo(bulk("2"));
  }
}
