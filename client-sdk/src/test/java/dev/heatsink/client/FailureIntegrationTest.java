package dev.heatsink.client;

import static dev.heatsink.client.Rig.until;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.node.Node;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailureIntegrationTest extends OnOneNode {
  @Test
  void aWriteWhoseReplyIsLostIsReportedAndNotRepeatedWhileAReadIs() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Counter counter = rig.clientBehind(proxy).counter("n");
    proxy.holdReplies();
    CompletableFuture<Long> write = counter.addAndGetAsync(41);
    until(() -> proxy.heldReplies().contains(":41\r\n"));
    CompletableFuture<Long> read = counter.getAsync();
    until(() -> calls("get") > 0);
    proxy.cut();
    proxy.release();

    assertThatThrownBy(write::join).cause().isInstanceOf(UnknownOutcomeException.class);
    assertThat(read.join()).isEqualTo(41);
    assertThat(calls("incrby")).isEqualTo(1);
  }

  @Test
  void aNodesLostLinkIsAnUnknownOutcomeAndItsUnreachableOriginIsNot() {
    FaultProxy toRedis = rig.own(FaultProxy.to(redis.port()));
    Node cutOff = rig.own(Rig.startNode(toRedis.uri(), settings -> settings.tier("cut")));
    Heatsink client = rig.client(cutOff.port());
    toRedis.holdRepliesFromRequest("INCRBY");
    CompletableFuture<Long> write = client.counter("n").addAndGetAsync(41);
    until(() -> toRedis.heldReplies().contains(":41\r\n"));
    toRedis.close();
    assertThatThrownBy(write::join).cause().isInstanceOf(UnknownOutcomeException.class);

    assertThatThrownBy(() -> client.counter("n").addAndGet(1))
        .isExactlyInstanceOf(HeatsinkException.class);
    assertThat(client.health().problem()).contains("cannot reach the origin");

    String both = Rig.uri(cutOff.port()) + ",127.0.0.1:" + node.port();
    Heatsink two = rig.own(Heatsink.builder(both).followRing(false).connect());
    IntStream.range(0, 10).forEach(i -> assertThat(two.counter("m" + i).addAndGet(1)).isOne());
  }

  @Test
  void aSilentNodeCostsReadsOneTimeout() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    String both = Rig.uri(proxy.port()) + ",127.0.0.1:" + node.port();
    Heatsink client =
        rig.own(Heatsink.builder(both).followRing(false).timeout(Duration.ofSeconds(1)).connect());
    until(() -> client.health().connectedNodes() == 2);
    proxy.goSilent();
    List<CompletableFuture<Long>> reads =
        IntStream.range(0, 10).mapToObj(i -> client.counter("n" + i).getAsync()).toList();
    assertThat(reads.stream().map(CompletableFuture::join)).containsOnly(0L);
    assertThat(client.health().connectedNodes()).isOne();

    proxy.release();
    until(() -> client.health().connectedNodes() == 2);
  }

  @Test
  void pendingCallsAreBounded() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Counter counter =
        rig.client(proxy.port(), options -> options.followRing(false).maxPending(2)).counter("n");
    proxy.goSilent();
    List<CompletableFuture<Void>> admitted = List.of(counter.addAsync(1), counter.addAsync(1));
    assertThat(counter.addAsync(1)).isCompletedExceptionally();
    assertThatThrownBy(counter::get).hasMessageContaining("maxPending");
    proxy.release();
    admitted.forEach(CompletableFuture::join);
    assertThat(counter.get()).isEqualTo(2);
  }

  @Test
  void closeFinishesWhatIsUnderWayAndLeavesNoThreads() {
    Set<Thread> before = clientThreads();
    Heatsink client = rig.client(node.port());
    Counter counter = client.counter("n");
    IntStream.range(0, 500).forEach(_ -> counter.addAsync(1));
    client.close();
    assertThat(direct.call("GET", "n")).isEqualTo(bulk("500"));
    assertThatThrownBy(counter::get).hasMessageContaining("closed");
    assertThat(client.health().isUp()).isFalse();
    until(() -> before.containsAll(clientThreads()));
  }

  @Test
  void closeGivesUpOnASilentNode() {
    FaultProxy proxy = rig.own(FaultProxy.to(node.port()));
    Heatsink client =
        rig.client(
            proxy.port(), options -> options.followRing(false).timeout(Duration.ofSeconds(1)));
    proxy.goSilent();
    CompletableFuture<Long> read = client.counter("n").getAsync();
    client.close();
    assertThat(read)
        .failsWithin(Rig.MINUTE)
        .withThrowableThat()
        .withCauseExactlyInstanceOf(HeatsinkException.class);
  }

  @Test
  void aPlainRedisIsToldFromANode() {
    assertThatThrownBy(() -> Heatsink.connect(Rig.uri(redis.port())))
        .isInstanceOf(HeatsinkException.class)
        .hasMessageContaining("not a Heatsink node");
  }

  @Test
  void aClientMayStartBeforeItsNode() {
    int port = Ports.free();
    assertThatThrownBy(() -> rig.client(port)).hasMessageContaining("cannot connect");
    Heatsink early = rig.client(port, options -> options.waitForNode(false));
    assertThat(early.health().isUp()).isFalse();
    rig.own(Rig.startNode(redis.uri(), settings -> settings.port(port).tier("late")));
    until(() -> early.health().isUp() && early.health().ringVersion() > 0);
  }

  @Test
  void onlyAdmittedClientsAreAnswered() {
    RedisServer locked = rig.own(RedisServer.start());
    rig.own(locked.connect()).call("CONFIG", "SET", "requirepass", "secret");
    int port = rig.node("redis://:secret@127.0.0.1:" + locked.port()).port();
    RawClient raw = rig.own(RawClient.connect(port));
    assertThat(raw.call("HEATSINK", "RING")).startsWith("-NOAUTH");
    assertThat(raw.call("HEATSINK", "HELLO", "1")).startsWith("-NOAUTH");
    String id = raw.call("HEATSINK", "ID");
    assertThat(raw.call("GET", "n")).startsWith("-NOAUTH");
    assertThatThrownBy(() -> rig.client(port)).hasMessageContaining("NOAUTH");
    assertThatThrownBy(() -> rig.client(port, options -> options.credentials("", "wrong")))
        .hasMessageContaining("WRONGPASS");

    Heatsink client = rig.own(Heatsink.connect("heatsink://:secret@127.0.0.1:" + port + "/3"));
    client.counter("n").add(1);
    raw.call("AUTH", "secret");
    assertThat(raw.call("HEATSINK", "HELLO", "1")).startsWith("$").isEqualTo(id);
    rig.node("redis://:secret@127.0.0.1:" + locked.port());
    until(() -> client.health().connectedNodes() == 2);
    raw.call("SELECT", "3");
    assertThat(raw.call("GET", "n")).isEqualTo(bulk("1"));
  }

  @Test
  void theHandshakeChecksItsFormatAndItsPlace() {
    RawClient raw = rig.own(RawClient.connect(node.port()));
    assertThat(raw.call("HEATSINK", "HELLO", "2")).startsWith("-NOPROTO");
    assertThat(raw.call("HEATSINK", "HELLO", "1", "MORE")).startsWith("-ERR syntax");
    assertThat(raw.call("HEATSINK", "RING", "x")).startsWith("-ERR syntax");
    assertThat(raw.call("HEATSINK")).startsWith("-ERR syntax");
    assertThat(raw.call("heatsink", "hello", "1", "adds")).startsWith("$");
    raw.call("MULTI");
    assertThat(raw.call("HEATSINK", "RING")).startsWith("-ERR HEATSINK is not allowed");
    assertThat(raw.call("EXEC")).startsWith("-EXECABORT");
  }

  private static Set<Thread> clientThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("(heatsink|lettuce)-.*"))
        .collect(Collectors.toSet());
  }
}
