package dev.heatsink.testkit;

import static dev.heatsink.testkit.Setup.waitFor;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A primary, its replica and the sentinels that watch them, on free loopback ports. One thread at a
 * time may use it.
 */
public final class RedisSentinel implements AutoCloseable {
  /** The name under which the sentinels know the primary. */
  public static final String NAME = "shop";

  private final List<RedisServer> servers = new ArrayList<>();
  private final List<RedisServer> sentinels = new ArrayList<>();
  private final String password;
  private final String sentinelPassword;
  private final ToIntFunction<RedisServer> publicPort;

  private RedisSentinel(
      String password, String sentinelPassword, ToIntFunction<RedisServer> publicPort) {
    this.publicPort = publicPort;
    this.password = password;
    this.sentinelPassword = sentinelPassword;
  }

  /** Starts a group without passwords, and waits until it is ready to fail over. */
  public static RedisSentinel start(int sentinels) {
    return start(sentinels, "", "");
  }

  /** Starts a group with a password for the data and one for the sentinels; empty means none. */
  public static RedisSentinel start(int sentinels, String password, String sentinelPassword) {
    return start(sentinels, new RedisSentinel(password, sentinelPassword, RedisServer::port));
  }

  /** Starts a group whose sentinels know each server by another port, such as a proxy's. */
  public static RedisSentinel start(int sentinels, ToIntFunction<RedisServer> publicPort) {
    return start(sentinels, new RedisSentinel("", "", publicPort));
  }

  private static RedisSentinel start(int sentinels, RedisSentinel group) {
    try {
      group.form(sentinels);
      return group;
    } catch (RuntimeException failure) {
      group.close();
      throw failure;
    }
  }

  public List<RedisServer> sentinels() {
    return List.copyOf(sentinels);
  }

  /** Returns the sentinels as {@code host:port,host:port}. */
  public String addresses() {
    return sentinels.stream()
        .map(sentinel -> "127.0.0.1:" + sentinel.port())
        .collect(Collectors.joining(","));
  }

  /** Returns the group's URI, without credentials. */
  public String uri() {
    return "redis-sentinel://" + addresses() + "#" + NAME;
  }

  /** Returns the server that the first running sentinel calls the primary. */
  public RedisServer primary() {
    RedisServer sentinel = running().findFirst().orElseThrow();
    return servers.stream().filter(server -> names(sentinel, server)).findFirst().orElseThrow();
  }

  public RedisServer replica() {
    return servers.get(1 - servers.indexOf(primary()));
  }

  /** Logs in to a server or a sentinel, runs a command that must succeed, and returns its reply. */
  public String run(RedisServer server, Object... command) {
    try (RawClient client = logIn(server)) {
      return Setup.run(client, command);
    }
  }

  /**
   * Promotes the replica by SENTINEL FAILOVER and returns it. The old primary goes on calling
   * itself master for at least eight seconds.
   */
  public RedisServer failOver() {
    RedisServer replica = replica();
    awaitReplication();
    RedisServer sentinel = running().findFirst().orElseThrow();
    // It passes over a replica that it has not heard from for half a second.
    try (RawClient client = logIn(sentinel)) {
      waitFor(
          sentinel + " to start a failover",
          () -> client.call("SENTINEL", "FAILOVER", NAME).startsWith("+OK"));
    }
    awaitPromotion(replica);
    return replica;
  }

  /** Waits until every running sentinel has announced that this server is the primary. */
  public void awaitPromotion(RedisServer server) {
    waitFor(
        "the promotion of " + server,
        () -> running().allMatch(sentinel -> names(sentinel, server)));
  }

  /** Waits until the replica has all that was written so far. */
  public void awaitReplication() {
    RedisServer primary = primary();
    RedisServer replica = replica();
    Setup.awaitReplication(
        () -> run(primary, "INFO", "replication"), () -> run(replica, "INFO", "replication"));
  }

  @Override
  public void close() {
    sentinels.forEach(RedisServer::close);
    servers.forEach(RedisServer::close);
  }

  // A connection would not last: a sentinel ends them all when it changes a server's role.
  private RawClient logIn(RedisServer server) {
    RawClient client = server.connect();
    String secret = sentinels.contains(server) ? sentinelPassword : password;
    if (!secret.isEmpty()) {
      Setup.run(client, "AUTH", secret);
    }
    return client;
  }

  private void form(int count) {
    RedisServer primary = addServer();
    RedisServer replica = addServer();
    run(replica, "REPLICAOF", "127.0.0.1", publicPort.applyAsInt(primary));
    Setup.awaitReplication(
        () -> run(primary, "INFO", "replication"), () -> run(replica, "INFO", "replication"));
    for (int i = 0; i < count; i++) {
      addSentinel(primary, count / 2 + 1);
    }
    // Sentinels find each other by their greetings. The period of those also sets how long a
    // deposed primary is left alone, so it goes back to its default afterwards.
    tune("publish-period", 50);
    waitFor(
        "the sentinels to know each other and the replica",
        () ->
            running()
                .allMatch(sentinel ->
                    run(sentinel, "INFO", "sentinel").contains("slaves=1,sentinels=" + count)
                        && run(sentinel, "SENTINEL", "REPLICAS", NAME)
                            .contains("master-link-status\r\n" + RawClient.bulk("ok"))));
    tune("publish-period", 2000);
  }

  private RedisServer addServer() {
    List<String> configuration =
        List.of(
            "repl-diskless-sync-delay 0",
            "requirepass \"" + password + "\"",
            "masterauth \"" + password + "\"");
    RedisServer server = RedisServer.start(configuration);
    servers.add(server);
    run(server, "CONFIG", "SET", "replica-announce-port", publicPort.applyAsInt(server));
    return server;
  }

  private void addSentinel(RedisServer primary, int quorum) {
    List<String> configuration = new ArrayList<>();
    int port = publicPort.applyAsInt(primary);
    configuration.add("sentinel monitor " + NAME + " 127.0.0.1 " + port + " " + quorum);
    configuration.add("sentinel down-after-milliseconds " + NAME + " 1000");
    // Sentinels that split the vote try again after twice this time.
    configuration.add("sentinel failover-timeout " + NAME + " 3000");
    if (!password.isEmpty()) {
      configuration.add("sentinel auth-pass " + NAME + " \"" + password + "\"");
    }
    if (!sentinelPassword.isEmpty()) {
      configuration.add("requirepass \"" + sentinelPassword + "\"");
    }
    RedisServer sentinel = RedisServer.start(configuration, "--sentinel");
    sentinels.add(sentinel);
    // A sentinel that is kept waiting for a core would otherwise do nothing for 30 seconds.
    run(sentinel, "SENTINEL", "DEBUG", "tilt-trigger", 60_000, "ping-period", 100);
  }

  private void tune(String setting, int millis) {
    sentinels.forEach(sentinel -> run(sentinel, "SENTINEL", "DEBUG", setting, millis));
  }

  /** Unlike GET-MASTER-ADDR-BY-NAME, INFO changes only when +switch-master is published. */
  private boolean names(RedisServer sentinel, RedisServer server) {
    String address = "address=127.0.0.1:" + publicPort.applyAsInt(server) + ",";
    return run(sentinel, "INFO", "sentinel").contains(address);
  }

  private Stream<RedisServer> running() {
    return sentinels.stream().filter(RedisServer::isRunning);
  }
}
