package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.origin.Housekeeping;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Redis, a node in front of it, and a proxy between the two. Closing it closes its clients. */
final class Rig extends Front {
  final RedisServer redis;
  final FaultProxy proxy;
  private RawClient direct;

  private Rig(RedisServer redis, FaultProxy proxy, Consumer<NodeSettings.Builder> customize) {
    super(proxy.uri(), customize);
    this.redis = redis;
    this.proxy = proxy;
    direct = connectToOrigin();
    // A node that is slow to join starts without having done so.
    eventually().until(() -> askOrigin("EXISTS " + Housekeeping.DIRECTORY_KEY), integer(1)::equals);
  }

  static Rig start() {
    return start(_ -> {});
  }

  static Rig start(Consumer<NodeSettings.Builder> customize) {
    // A fast clock lets blocking commands time out when they ask to.
    RedisServer redis = RedisServer.start("--hz", "100", "--repl-diskless-sync-delay", "0");
    return new Rig(redis, FaultProxy.to(redis.port()), customize);
  }

  /** Starts a node on the same origin, which the caller has to close. */
  Node startAnotherNode(Consumer<NodeSettings.Builder> customize) {
    return start(proxy.uri(), customize);
  }

  RawClient connectToOrigin() {
    return closedWithNode(redis.connect());
  }

  /** Runs commands straight on the origin, behind the node's back. None may fail. */
  void onOrigin(String... commands) {
    Wire.run(direct, commands);
  }

  String askOrigin(String command) {
    return call(direct, command);
  }

  /** Returns a number from the origin's INFO; for a {@code cmdstat_} field, the calls. */
  long originInfo(String field) {
    return field(askOrigin("INFO all"), field);
  }

  /**
   * Returns the commands that the origin has run, but for those of the kinds the directory uses.
   */
  long originCommands() {
    String info = askOrigin("INFO all");
    return field(info, "total_commands_processed")
        - Stream.of("eval", "evalsha", "hget", "hmget", "hset", "hvals", "pexpire")
            .mapToLong(command -> field(info, "cmdstat_" + command))
            .sum();
  }

  private static long field(String info, String field) {
    Matcher line =
        Pattern.compile("(?m)^" + Pattern.quote(field) + ":(?:calls=)?(\\d+)").matcher(info);
    if (line.find()) {
      return Long.parseLong(line.group(1));
    }
    assertThat(field).as("a field that INFO leaves out while it is zero").startsWith("cmdstat_");
    return 0;
  }

  void awaitOriginInfo(String field, long value) {
    eventually().untilAsserted(() -> assertThat(originInfo(field)).as(field).isEqualTo(value));
  }

  void restartOrigin() {
    redis.restart();
    direct = connectToOrigin();
  }

  @Override
  public void close() {
    try (redis;
        proxy) {
      super.close();
    }
  }
}
