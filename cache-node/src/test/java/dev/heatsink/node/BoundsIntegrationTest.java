package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.inBackground;
import static dev.heatsink.node.Wire.inParallel;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.node.Wire.runInBackground;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The node's memory and its connections to the origin stay bounded, whatever either side does. */
class BoundsIntegrationTest {
  private static final int COPY_MEMORY = 1 << 20;
  private static final String BLOCK = "x".repeat(1 << 18);

  /** 128 MB: a node that takes in this much for one stuck peer is taken to have no limit. */
  private static final int TOO_MANY_BLOCKS = 512;

  @AutoClose
  private final Rig rig =
      Rig.start(settings -> settings.copyMemory(COPY_MEMORY).originTimeout(Duration.ofMinutes(1)));

  private final RawClient client = rig.connect();

  @Test
  void aStalledOriginSlowsAWriterDown() {
    run(client, "SET k v");
    rig.proxy.holdRequests();
    AtomicInteger sent = new AtomicInteger();
    AtomicBoolean enough = new AtomicBoolean();
    CompletableFuture<Integer> writer =
        inBackground(() -> {
          while (!enough.get() && sent.get() < TOO_MANY_BLOCKS) {
            client.send("SET", "k" + sent.get(), BLOCK);
            sent.incrementAndGet();
          }
          return sent.get();
        });

    assertThat(onceSteady(sent, () -> {})).isLessThan(TOO_MANY_BLOCKS);

    enough.set(true);
    rig.proxy.release();
    assertThat(read(client, writer.join())).containsOnly(OK);
  }

  @Test
  void theBacklogOfASlowSubscriberStaysOnTheOriginWhoseLimitsApply() {
    run(client, "SUBSCRIBE news");
    AtomicInteger published = new AtomicInteger();

    // Publishes only as fast as the node takes messages off the origin.
    Runnable publish =
        () -> {
          while (published.get() < TOO_MANY_BLOCKS
              && rig.askOrigin("CLIENT LIST TYPE pubsub").contains(" omem=0 ")) {
            rig.onOrigin("PUBLISH news " + BLOCK);
            published.incrementAndGet();
          }
        };

    assertThat(onceSteady(published, publish)).isBetween(1, TOO_MANY_BLOCKS - 1);
    assertThat(call(rig.connect(), "SET k v")).isEqualTo(OK);
    assertThat(read(client, published.get())).allMatch(message -> message.endsWith(bulk(BLOCK)));
  }

  @Test
  void whenClientsHoldTooMuchTogetherTheLargestIsClosed() {
    try (Rig small = Rig.start(settings -> settings.clientMemory(16 * BLOCK.length()))) {
      RawClient larger = small.connect();
      RawClient smaller = small.connect();
      String start = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$%d\r\n";
      smaller.sendRaw(start.formatted(3 * BLOCK.length()) + BLOCK.repeat(2));
      runInBackground(
          () -> larger.sendRaw(start.formatted(16 * BLOCK.length()) + BLOCK.repeat(15)));

      assertThat(larger.isClosedByServer()).isTrue();
      smaller.sendRaw(BLOCK + "\r\n");
      assertThat(smaller.read()).isEqualTo(OK);
    }
  }

  @Test
  void clientsThatLeaveCannotPileUpCommandsForAStalledOrigin() throws IOException {
    List<RawClient> leavers = Stream.generate(rig::connect).limit(64).toList();
    leavers.forEach(leaver -> run(leaver, "PING"));
    rig.proxy.holdRequests();
    for (RawClient leaver : leavers) {
      leaver.sendRaw(Wire.frames("SETNX k " + BLOCK).repeat(4));
    }
    for (RawClient leaver : leavers) {
      leaver.socket().setSoLinger(true, 0);
      leaver.close();
    }
    eventually().until(() -> rig.metric("heatsink_connections") == 1);

    rig.proxy.release();
    run(client, "PING");

    assertThat(rig.originInfo("cmdstat_setnx")).isBetween(1L, 128L);
  }

  @Test
  void aClientBeyondTheLimitIsTurnedAwayUntilAnotherLeaves() {
    try (Front two = new Front(rig.redis.uri(), s -> s.maxClients(2).threads(2).clusterPort(0))) {
      RawClient first = two.connect();
      run(first, "PING");
      run(two.closedWithNode(RawClient.connect(two.node.clusterPort())), "PING");

      RawClient third = two.connect();
      assertThat(third.read()).isEqualTo("-ERR max number of clients reached\r\n");
      assertThat(third.isClosedByServer()).isTrue();

      first.close();
      eventually().until(() -> call(two.connect(), "PING"), Wire.PONG::equals);
    }
  }

  @Test
  void whenTheOriginIsFullNothingRunsBehindARefusedSelect() {
    run(client, "SET k v");
    RawClient selector = rig.connect();
    run(selector, "PING");
    rig.onOrigin("CONFIG SET maxclients 1");

    selector.sendRaw(Wire.frames("SELECT 1", "SET k wrong"));

    assertThat(selector.read()).startsWith(Wire.LINK_ERROR);
    assertThat(selector.isClosedByServer()).isTrue();
    assertThat(call(client, "GET k")).isEqualTo(bulk("v"));
  }

  @Test
  void aBlockedClientThatQuitsAndLeavesTakesNothing() {
    client.sendRaw(Wire.frames("BRPOP jobs 0", "QUIT"));
    rig.awaitOriginInfo("blocked_clients", 1);

    client.close();

    rig.awaitOriginInfo("blocked_clients", 0);
    rig.onOrigin("LPUSH jobs job");
    assertThat(rig.askOrigin("LLEN jobs")).isEqualTo(integer(1));
  }

  @Test
  void aClientThatEndsItsOutputStillHasItsWholePipelineRun() throws IOException {
    rig.onOrigin("LPUSH jobs job");
    rig.proxy.holdReplies();

    client.sendRaw(Wire.frames("BRPOP jobs 0", "SELECT 1", "KEYS *", "SELECT 2", "SET k v"));
    client.socket().shutdownOutput();
    rig.proxy.release();

    assertThat(read(client, 5)).containsExactly(Wire.bulks("jobs", "job"), OK, "*0\r\n", OK, OK);
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void copiesStayWithinTheirMemory() {
    String value = "v".repeat(COPY_MEMORY / 40);
    for (int i = 0; i < 100; i++) {
      rig.onOrigin("SET k" + i + " " + value);
      assertThat(Wire.repeat(client, 12, "GET k" + i)).containsOnly(bulk(value));
      assertThat(rig.metric("heatsink_copy_bytes")).isLessThanOrEqualTo(COPY_MEMORY);
    }

    assertThat(rig.originInfo("tracking_total_keys"))
        .as("keys fetched for a copy")
        .isGreaterThan(40);
    // The gauge lags a little, so it is watched for a while.
    eventually()
        .during(Duration.ofMillis(300))
        .untilAsserted(() -> {
          rig.copy(client, "GET k0");
          assertThat(rig.metric("heatsink_copy_bytes")).isBetween(1L, (long) COPY_MEMORY);
        });
  }

  @Test
  void thousandsOfTransactionsShareAFewOriginConnections() {
    long before = rig.originInfo("total_connections_received");

    inParallel(
        4,
        () -> {
          for (int connection = 0; connection < 50; connection++) {
            try (RawClient caller = rig.connect()) {
              for (int i = 0; i < 10; i++) {
                run(caller, "WATCH untouched", "MULTI", "INCR n", "EXEC");
              }
            }
          }
          return null;
        });

    assertThat(rig.askOrigin("GET n")).isEqualTo(bulk("2000"));
    assertThat(rig.originInfo("total_connections_received") - before).isLessThan(20);
  }

  @Test
  void aClientThatLeavesMidTransactionLeavesNothingBehind() {
    for (int i = 1; i <= 20; i++) {
      try (RawClient leaver = rig.connect()) {
        run(leaver, i % 2 == 0 ? new String[] {"WATCH k"} : new String[] {"MULTI", "INCR n"});
      }
      eventually().until(() -> rig.metric("heatsink_connections") == 1);
      rig.onOrigin("SET k " + i);

      assertThat(pipeline(client, "MULTI", "INCR n", "EXEC"))
          .containsExactly(OK, QUEUED, "*1\r\n" + integer(i));
    }
    eventually().until(() -> rig.originInfo("connected_clients") < 10);
  }

  /** Runs the step again and again, and returns the count once it has stopped growing. */
  private static int onceSteady(AtomicInteger count, Runnable step) {
    AtomicInteger last = new AtomicInteger(-1);
    eventually()
        .during(Duration.ofMillis(500))
        .until(() -> {
          step.run();
          int now = count.get();
          return last.getAndSet(now) == now;
        });
    return count.get();
  }
}
