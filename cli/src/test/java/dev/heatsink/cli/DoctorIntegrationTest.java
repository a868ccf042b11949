package dev.heatsink.cli;

import static dev.heatsink.testkit.Waits.eventually;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Counter;
import dev.heatsink.client.Heatsink;
import dev.heatsink.doctor.Diagnosis;
import dev.heatsink.doctor.Doctor;
import dev.heatsink.doctor.Feature;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.node.Security;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.testkit.AdminPort;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisSentinel;
import dev.heatsink.testkit.RedisServer;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DoctorIntegrationTest {
  private static final String CLIENT = " --client-user app --client-password secret --prefix shop:";
  private static final String ALL = " --with moves,named-origins";

  @Test
  void leavesNothingBehindAndNamesNoUsersKey() {
    try (RedisServer redis = RedisServer.start();
        RawClient admin = redis.connect();
        RawClient monitor = redis.connect()) {
      admin.call("HSET", "heatsink:directory", "a", "b");
      admin.call("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru");
      admin.call("CONFIG", "SET", "tracking-table-max-keys", "50");
      monitor.call("MONITOR");
      Invocation doctor = Invocation.of("doctor --origin " + redis.uri() + ALL);

      assertThat(doctor.status()).as(doctor.toString()).isZero();
      assertThat(doctor.out()).contains("allkeys-lru, a full origin", "max-keys 50, the origin");
      assertThat(admin.call("INFO"))
          .contains("rdb_changes_since_last_save:1\r", "number_of_cached_scripts:0", "keys=1,");
      List<String> reads = new ArrayList<>();
      for (String line = ""; !line.contains("\"INFO\""); line = monitor.read()) {
        if (line.matches("(?s).*] \"(get|del|unlink|persist|hdel|dump)\".*")) {
          reads.add(line);
        }
      }
      assertThat(reads).isNotEmpty().allMatch(line -> line.contains("heatsink-doctor-"));
    }
  }

  @Test
  void everythingWorksUnderExactlyThePrintedRules() {
    try (RedisServer redis = RedisServer.start()) {
      grantPrinted(redis.uri(), List.of(redis), "");
      useEverything(redis, List.of(redis));
    }
  }

  @Test
  void soItDoesOnAClusterWhereEveryPrimaryIsProbed() {
    try (RedisCluster cluster = RedisCluster.start(2, 0)) {
      RedisServer first = cluster.primaries().get(0);
      grantPrinted(cluster.uri(), cluster.members(), "");
      useEverything(first, cluster.primaries());

      setUser(cluster.primaries().get(1), "app", "-asking");
      assertThat(Invocation.of("doctor --origin " + asNode(first) + CLIENT).out())
          .containsPattern("cluster +NO +the client's user lacks \\+asking");
      setUser(first, "node", "-cluster|nodes");
      assertThat(Invocation.of("doctor --origin " + asNode(first) + CLIENT).out())
          .contains("the node's user lacks +cluster|nodes");
    }
  }

  @Test
  void eachRuleThatIsTakenAwayIsNamed() {
    try (RedisServer redis = RedisServer.start()) {
      JsonObject printed = grantPrinted(redis.uri(), List.of(redis), ALL);
      List<String> node = List.of(printed.getString("nodeAcl").split(" "));
      List<String> client = List.of(printed.getString("clientAcl").split(" "));
      Doctor.Question question =
          new Doctor.Question(
              OriginUri.parse(asNode(redis)),
              List.of("app", "secret"),
              List.of("shop:"),
              List.of(Feature.values()));
      for (int i = 0; i < node.size(); i++) {
        String ofNode = node.get(i);
        String ofClient = client.get(i % client.size());
        setUser(redis, "node", "reset on >secret " + without(node, ofNode));
        setUser(redis, "app", "reset on >secret " + without(client, ofClient));
        Diagnosis found = Doctor.examine(question, Security.builder().build());
        assertThat(found.ok()).isFalse();
        assertThat(found.features().stream().flatMap(feature -> feature.nodeLacks().stream()))
            .contains(ofNode)
            .isSubsetOf(ofNode, "~heatsink:directory");
        assertThat(found.features().stream().flatMap(feature -> feature.clientLacks().stream()))
            .containsOnly(ofClient);
      }
      assertThat(node.size()).isGreaterThanOrEqualTo(client.size());
    }
  }

  @Test
  void aCommandThatIsSwitchedOffIsNamed() {
    try (RedisServer redis = RedisServer.start("--rename-command", "EVAL", "")) {
      Invocation doctor = Invocation.of("doctor --origin " + redis.uri());
      assertThat(doctor.status()).isEqualTo(1);
      assertThat(doctor.out()).containsPattern("directory +NO .* has no command eval");
      assertThat(Invocation.of("doctor --features copies --origin " + redis.uri()).status())
          .isZero();
    }
  }

  @Test
  void followsSentinels() {
    try (RedisSentinel watched = RedisSentinel.start(1)) {
      assertThat(Invocation.of("doctor --origin " + watched.uri()).out())
          .containsPattern("sentinel +yes");
      assertFails(watched.uri() + "x", "No such master");
      assertFails(watched.sentinels().get(0).uri(), "the origin is a sentinel");
      assertThat(Invocation.of("doctor --origin " + watched.replica().uri()).out())
          .containsPattern("directory +NO .*READONLY");
    }
  }

  @Test
  void saysWhyItCannotLookWithoutQuotingPasswords() {
    assertFails("redis://:secret@127.0.0.1:" + Ports.free(), "check the address");
    try (RedisServer redis = RedisServer.start()) {
      assertFails(asNode(redis), "refuses the user in --origin");
      assertFails(redis.uri() + CLIENT, "refuses --client-user");
      setUser(redis, "default", "resetpass >secret");
      assertFails(redis.uri(), "asks for a password");
    }
  }

  private static void useEverything(RedisServer seed, List<RedisServer> primaries) {
    NodeSettings settings =
        NodeSettings.builder().origin(asNode(seed)).port(0).adminPort(0).threads(1).build();
    try (Node node = Node.start(settings);
        RawClient plain = RawClient.connect(node.port());
        Heatsink sdk =
            Heatsink.builder("heatsink://127.0.0.1:" + node.port())
                .credentials("app", "secret")
                .timeout(Duration.ofSeconds(20))
                .connect()) {
      String admin = " --admin http://127.0.0.1:" + node.adminPort();
      Cache<String> cache = sdk.cache("shop:item:", Codec.string()).build();
      assertThat(cache.get("1", _ -> "loaded")).isEqualTo("loaded");
      cache.put("2", "put");
      assertThat(cache.getAll(List.of("1", "2"))).hasSize(2);
      cache.clear();
      assertThat(sdk.rateLimiter("shop:limit", 5, Duration.ofMinutes(1)).tryAcquire()).isTrue();

      Counter views = sdk.counter("shop:views");
      views.add(2);
      sdk.counters("shop:votes").add("yes", 1);
      sdk.leaderboard("shop:board").add("a", 1);
      List<CompletableFuture<Invocation>> salts =
          Stream.of("shop:views", "shop:votes", "shop:board")
              .map(key -> supplyAsync(() -> Invocation.of("salt " + key + admin)))
              .toList();
      salts.forEach(salt -> assertThat(salt.join().err()).isEmpty());
      sdk.counters("shop:votes").add("yes", 1);
      sdk.leaderboard("shop:board").add("a", 1);
      long[] added = {2};
      eventually()
          .until(() -> {
            views.add(1);
            added[0]++;
            return metric(node, "salted_adds_total") > 0;
          });
      assertThat(views.get()).isEqualTo(added[0]);
      assertThat(Invocation.of("fold --all --origin " + asNode(seed)).out()).contains(": 3");
      assertThat(sdk.counters("shop:votes").getAll()).isEqualTo(Map.of("yes", 2L));
      assertThat(sdk.leaderboard("shop:board").score("a")).hasValue(2);
      assertThat(sdk.leaderboard("shop:board").rank("a")).isPresent();
      assertThat(sdk.leaderboard("shop:board").top(1)).hasSize(1);

      plain.call("AUTH", "app", "secret");
      for (String command :
          List.of("HGETALL shop:votes", "HGET shop:votes yes", "GET shop:views")) {
        assertRelieved(node, plain, command, "copy_hits_total");
      }
      assertRelieved(node, plain, "INCRBY shop:count 1", "combined_writes_total");
      assertThat(plain.call("WAIT", "0", "0")).isEqualTo(":0\r\n");
      assertThat(metric(node, "directory_up")).isEqualTo(1);
    }
    primaries.forEach(primary -> assertThat(call(primary, "ACL LOG")).isEqualTo("*0\r\n"));
  }

  private static void assertRelieved(Node node, RawClient client, String command, String metric) {
    long before = metric(node, metric);
    eventually()
        .untilAsserted(() -> {
          assertThat(client.pipeline(Collections.nCopies(50, List.of(command.split(" ")))))
              .noneMatch(reply -> reply.startsWith("-"));
          assertThat(metric(node, metric)).isGreaterThan(before);
        });
  }

  private static long metric(Node node, String name) {
    return new AdminPort(node.adminPort()).metric("heatsink_" + name);
  }

  /** Makes the two users with the rules that the doctor prints, and checks that it approves. */
  private static JsonObject grantPrinted(String uri, List<RedisServer> servers, String options) {
    JsonObject printed =
        Invocation.of("doctor --json --prefix shop: --origin " + uri + options).json();
    for (RedisServer server : servers) {
      setUser(server, "node", "reset on >secret " + printed.getString("nodeAcl"));
      setUser(server, "app", "reset on >secret " + printed.getString("clientAcl"));
    }
    Invocation again =
        Invocation.of("doctor --origin " + asNode(servers.get(0)) + CLIENT + options);
    assertThat(again.status()).as(again.toString()).isZero();
    servers.forEach(server -> call(server, "ACL LOG RESET"));
    return printed;
  }

  private static void assertFails(String origin, String message) {
    Invocation doctor = Invocation.of("doctor --origin " + origin);
    assertThat(doctor.status()).isEqualTo(1);
    assertThat(doctor.err()).contains(message).doesNotContain("secret");
  }

  private static String without(List<String> rules, String rule) {
    return String.join(" ", rules.stream().filter(other -> !other.equals(rule)).toList());
  }

  private static String asNode(RedisServer server) {
    return "redis://node:secret@127.0.0.1:" + server.port();
  }

  private static void setUser(RedisServer server, String user, String rules) {
    assertThat(call(server, "ACL SETUSER " + user + " " + rules)).isEqualTo("+OK\r\n");
  }

  private static String call(RedisServer server, String command) {
    try (RawClient client = server.connect()) {
      return client.call(command.split(" "));
    }
  }
}
