package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.inBackground;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster.Migration;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A script never runs twice, whatever it returns, and still follows its keys when they move. */
class ClusterScriptsIntegrationTest extends OnSharedCluster {
  private static final String KEY = "{s}count";
  private static final String OTHER = "{s}other";
  private static final String SPLIT = "TRYAGAIN Multiple keys request during rehashing of slot";
  private static final String COUNT = "return redis.call('incr', KEYS[1])";
  private static final String COUNT_AND_FAIL = "redis.call('incr', KEYS[1]) return {err = ARGV[1]}";

  private RedisServer target;
  private Migration migration;

  @BeforeEach
  void chooseTarget() {
    target = primaryWithout(KEY);
  }

  @AfterEach
  void restoreCluster() {
    finishMigration();
    onEveryPrimary("ACL DELUSER clerk");
    onEveryPrimary("FUNCTION FLUSH");
  }

  @Test
  void anErrorThatLooksLikeARedirectionIsNotFollowed() {
    String function = "local KEYS, ARGV = ... " + COUNT_AND_FAIL;
    String library = "#!lua name=test\nredis.register_function('f', function(...) %s end)";
    assertThat(client.call("FUNCTION", "LOAD", library.formatted(function)))
        .isEqualTo(bulk("test"));
    List<List<String>> scripts =
        List.of(
            List.of("EVAL", COUNT_AND_FAIL),
            List.of("EVALSHA", load(COUNT_AND_FAIL)),
            List.of("FCALL", "f"));
    String toStranger = "MOVED " + cluster.slot(KEY) + " 127.0.0.1:1";
    int runs = 0;

    for (List<String> script : scripts) {
      for (String error : List.of(toTarget("MOVED"), toTarget("ASK"), SPLIT, toStranger)) {
        assertInDoubt(client.call(script.get(0), script.get(1), "1", KEY, error), error);
        assertThat(number(onOwner("GET " + KEY))).isEqualTo(++runs);
      }
    }
  }

  @Test
  void anErrorThatCanOnlyBeTheScriptsOwnIsPassedOn() {
    String down = "CLUSTERDOWN The cluster is down";
    String moved = toTarget("MOVED");

    assertThat(client.call("EVAL", COUNT_AND_FAIL, "1", KEY, down)).isEqualTo(error(down));
    assertThat(client.call("EVAL", "return {err = ARGV[1]}", "0", SPLIT)).isEqualTo(error(SPLIT));
    assertThat(
            client.pipeline(
                List.of(
                    List.of("MULTI"),
                    List.of("EVAL", COUNT_AND_FAIL, "1", KEY, moved),
                    List.of("EXEC"))))
        .containsExactly(OK, QUEUED, "*1\r\n" + error(moved));
    assertThat(onOwner("GET " + KEY)).isEqualTo(bulk("2"));
  }

  /** By the time that the node could ask, the cluster gives the very redirection that it forged. */
  @Test
  void keysThatLeaveOnceTheScriptHasRunDoNotTakeItAlong() {
    run(client, "RPUSH " + KEY + " job");
    migration = cluster.beginMigration(KEY, target);
    String script =
        "if redis.call('lpop', KEYS[1]) then return {err = ARGV[1]} end return 'ran again'";

    assertInDoubt(client.call("EVAL", script, "1", KEY, toTarget("ASK")), toTarget("ASK"));

    assertThat(onOwner("EXISTS " + KEY)).isEqualTo(error(toTarget("ASK")));
  }

  @Test
  void aScriptThatHasFollowedItsKeyIsNotBelievedThereEither() {
    run(client, "SET " + KEY + " 0");
    String back = "MOVED " + cluster.slot(KEY) + " 127.0.0.1:" + cluster.owner(KEY).port();
    migration = cluster.beginMigration(KEY, target).move(KEY);

    assertInDoubt(client.call("EVAL", COUNT_AND_FAIL, "1", KEY, back), back);

    assertThat(call(client, "GET " + KEY)).isEqualTo(bulk("1"));
  }

  @Test
  void aScriptThatOnlyReadsFollowsItsKeyButNotItsOwnError() {
    run(client, "SET " + KEY + " 7");
    assertInDoubt(client.call("EVAL_RO", "return {err = ARGV[1]}", "1", KEY, SPLIT), SPLIT);

    migration = cluster.beginMigration(KEY, target).move(KEY);

    assertThat(client.call("EVAL_RO", "return redis.call('get', KEYS[1])", "1", KEY))
        .isEqualTo(bulk("7"));
  }

  @Test
  void aUserNeedsNoRightBeyondTheScriptAndAsking() {
    String count = load(COUNT);
    String countAndFail = load(COUNT_AND_FAIL);
    onEveryPrimary("ACL SETUSER clerk on >secret ~{s}* +evalsha +incr +asking");
    run(client, "SET " + KEY + " 0", "AUTH clerk secret");
    migration = cluster.beginMigration(KEY, target).move(KEY);

    assertThat(client.call("EVALSHA", count, "1", KEY)).isEqualTo(integer(1));
    assertInDoubt(client.call("EVALSHA", countAndFail, "1", KEY, SPLIT), SPLIT);
    finishMigration();
    assertThat(client.call("EVALSHA", count, "1", KEY)).isEqualTo(integer(3));
  }

  @Test
  void aScriptWaitsWhileItsKeysAreDivided() {
    run(client, "MSET " + KEY + " 0 " + OTHER + " 0");
    migration = cluster.beginMigration(KEY, target).move(OTHER);
    onEveryPrimary("CONFIG RESETSTAT");

    CompletableFuture<String> reply =
        inBackground(() -> client.call("EVAL", COUNT, "2", KEY, OTHER));
    eventually().until(() -> onEveryPrimary("INFO errorstats").toString().contains("_TRYAGAIN"));
    finishMigration();

    assertThat(reply.join()).isEqualTo(integer(1));
  }

  @Test
  void aScriptCostsOneProbeAndTheGuardNone() {
    Guard guard = new Guard(OTHER, "field", "");
    Supplier<Reply> guarded =
        () -> guard.run(this::ask, List.of(List.of("INCRBY", KEY, "1"))).join();
    String count = load(COUNT);
    guarded.get();
    run(client, "EVALSHA " + count + " 1 " + KEY);
    onEveryPrimary("CONFIG RESETSTAT");

    assertThat(guarded.get()).hasToString("*1\r\n" + integer(3));
    assertThat(client.call("EVALSHA", count, "1", KEY)).isEqualTo(integer(4));

    assertThat(cluster.call(cluster.owner(KEY), "INFO", "all"))
        .contains("cmdstat_exists:calls=1,")
        .doesNotContain("errorstat_NOSCRIPT");
  }

  @Test
  void aWatchOutlastsAScript() {
    run(client, "WATCH " + OTHER);
    assertThat(client.call("EVAL", COUNT, "1", KEY)).isEqualTo(integer(1));
    onOwner("SET " + OTHER + " changed");

    assertThat(Wire.pipeline(client, "MULTI", "INCR " + KEY, "EXEC")).endsWith("*-1\r\n");
  }

  @Test
  void aWrongNumberOfKeysGetsTheOriginsError() {
    for (String rest : List.of("", " -1 k", " 2 k", " many k", " 99999999999 k")) {
      String command = "EVAL return(1)" + rest;
      assertThat(call(client, command)).isEqualTo(cluster.call(target, command.split(" ")));
    }
  }

  @Test
  void pipelinedScriptsCountInOrderThroughLiveResharding() {
    List<List<String>> batch = Collections.nCopies(8, List.of("EVALSHA", load(COUNT), "1", KEY));
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger rounds = new AtomicInteger();
    RawClient caller = front.connect();
    CompletableFuture<List<String>> counted =
        inBackground(() -> {
          List<String> replies = new ArrayList<>();
          for (; !done.get(); rounds.incrementAndGet()) {
            replies.addAll(caller.pipeline(batch));
          }
          return replies;
        });
    Runnable someTraffic =
        () -> {
          int enough = rounds.get() + 5;
          eventually().until(() -> rounds.get() > enough || counted.isDone());
        };

    try {
      for (int move = 0; move < 3; move++) {
        someTraffic.run();
        migration = cluster.beginMigration(KEY, primaryWithout(KEY)).move(KEY);
        someTraffic.run();
        finishMigration();
      }
    } finally {
      done.set(true);
    }

    List<String> replies = counted.join();
    assertThat(replies)
        .isEqualTo(LongStream.rangeClosed(1, replies.size()).mapToObj(Wire::integer).toList());
    assertThat(number(onOwner("GET " + KEY))).isEqualTo(replies.size());
  }

  private CompletableFuture<Reply> ask(byte[] frame) {
    client.sendRaw(new String(frame, ISO_8859_1));
    return CompletableFuture.completedFuture(Reply.of(client.read().getBytes(ISO_8859_1)));
  }

  private String load(String script) {
    return texts(client.call("SCRIPT", "LOAD", script)).get(0);
  }

  private String toTarget(String kind) {
    return kind + " " + cluster.slot(KEY) + " 127.0.0.1:" + target.port();
  }

  private void finishMigration() {
    if (migration != null) {
      migration.finish();
      migration = null;
    }
  }

  private static String error(String text) {
    return "-" + text + "\r\n";
  }

  private static void assertInDoubt(String reply, String error) {
    assertThat(reply)
        .startsWith("-ERR Heatsink cannot tell")
        .contains(error)
        .endsWith("may or may not have run\r\n");
  }
}
