package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which node gets which command, seen by scripted nodes. Node a owns the even slots. */
class RoutingIntegrationTest {
  private static final List<String> EVEN = keys(0);
  private static final List<String> ODD = keys(1);

  @AutoClose private final Rig rig = new Rig();
  private ScriptedNode a;
  private ScriptedNode b;

  @BeforeEach
  void startNodes() throws IOException {
    a = rig.own(new ScriptedNode("a"));
    b = rig.own(new ScriptedNode("b"));
    publish(1, "\0\0\0\1");
  }

  @Test
  void keysGoToTheirOwnersInBatchesAndFollowTheRingsVersions() {
    Heatsink client = connect();
    a.script = words -> Reply.array(Collections.nCopies(words.size() - 1, Reply.bulk("a")));
    b.script = words -> Reply.array(Collections.nCopies(words.size() - 1, Reply.bulk("b")));
    Cache<String> cache = client.cache("", Codec.string()).build();
    List<String> keys = List.of(EVEN.get(0), ODD.get(0), EVEN.get(1), ODD.get(1));
    assertThat(cache.getAll(keys).values()).containsExactly("a", "b", "a", "b");
    assertThat(a.commands).containsExactly("MGET " + String.join(" ", EVEN));

    publish(2, "\0\1\0\0");
    until(() -> client.health().ringVersion() == 2);
    assertThat(cache.getAll(keys).values()).containsExactly("b", "a", "b", "a");
  }

  @Test
  void aSpreadSlotIsReadFromOneOfItsNodesAndWrittenAtItsOwner() {
    String key = EVEN.get(0);
    publish(1, "\0\0\0\1", Reply.array(List.of(Reply.number(HashSlot.of(key)), Reply.number(1))));
    b.script = _ -> Reply.bulk("7");
    Counter counter = connect().counter(key);
    until(() -> counter.get() == 7);
    counter.addAndGet(1);
    assertThat(a.commands).endsWith("INCRBY " + key + " 1");
  }

  @Test
  void saltedAddsGoToAllNodesForAWhileAndOtherIncrementsNever() {
    String key = EVEN.get(0);
    Counter counter = connect().counter(key, MINUTE);
    a.script = _ -> Reply.number(5);
    counter.add(5);
    assertThat(a.commands)
        .containsExactly("adds INCRBY " + key + " 5", "adds PEXPIRE " + key + " 60000 NX");

    a.script = _ -> Reply.status("SALTED");
    b.script = a.script;
    IntStream.range(0, 9).forEach(_ -> counter.add(1));
    assertThat(b.commands).filteredOn(command -> command.contains("INCRBY")).hasSize(4);

    a.script = _ -> Reply.number(1);
    b.script = a.script;
    IntStream.range(0, 2).forEach(_ -> counter.addAndGet(2));
    assertThat(a.commands).filteredOn(("INCRBY " + key + " 2")::equals).hasSize(2);
    until(() -> {
      b.commands.clear();
      counter.add(1);
      counter.add(1);
      return b.commands.isEmpty();
    });
  }

  @Test
  void aStrangerAtAnAdvertisedAddressGetsNeitherPasswordNorRequest() {
    b.run = "of another tier";
    Heatsink client = rig.client(a.port(), options -> options.credentials("shop", "secret"));
    until(() -> b.connections.get() > 0);
    until(() -> client.health().nodes() == 2 && client.counter(ODD.get(0)).addAndGet(1) == 1);
    publish(2, "\0\1\0\1");
    until(() -> client.counter(ODD.get(0)).addAndGet(1) == 1 && client.health().ringVersion() == 2);
    assertThat(client.health().connectedNodes()).isOne();
    assertThat(b.commands).isEmpty();

    b.run = "b";
    until(() -> client.health().connectedNodes() == 2);
    assertThat(b.commands).containsExactly("AUTH shop secret");
  }

  @Test
  void aStrangerIsAskedEverMoreSeldom() {
    b.run = "of another tier";
    long began = System.nanoTime();
    rig.client(a.port());
    until(() -> b.connections.get() >= 3);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(3));
  }

  @Test
  void aRenewalAvoidsANodeThatStillHasTheLastOne() {
    CompletableFuture<Reply> thaw = new CompletableFuture<>();
    rig.own(() -> thaw.complete(null));
    Reply held = Reply.array(List.of(Reply.nil('$', false)));
    a.script =
        words ->
            words.get(0).equals("GET")
                ? Reply.nil('$', false)
                : words.contains("HSET") ? held : thaw.join();
    b.script = _ -> held;
    Cache<String> cache = connect().cache("", Codec.string()).lease(Duration.ofMillis(90)).build();
    cache.getAsync(EVEN.get(0), _ -> new CompletableFuture<>());
    long began = System.nanoTime();
    until(() -> !b.commands.isEmpty());
    assertThat(Duration.ofNanos(System.nanoTime() - began))
        .as("before any timeout")
        .isLessThan(Duration.ofSeconds(10));
    thaw.complete(held);
  }

  private Heatsink connect() {
    Heatsink client = rig.client(a.port());
    until(() -> client.health().connectedNodes() == 2);
    return client;
  }

  private void publish(long version, String ownersOfTwoSlots, Reply... spread) {
    Reply table =
        Reply.array(
            List.of(
                Reply.array(List.of(Reply.bulk("a"), Reply.bulk("b"))),
                Reply.bulk(ownersOfTwoSlots.repeat(HashSlot.COUNT / 2)),
                Reply.array(List.of(spread))));
    Reply members = Reply.array(List.of(a.asMember(), b.asMember()));
    a.ring = Reply.array(List.of(Reply.number(version), members, table));
    b.ring = a.ring;
  }

  private static List<String> keys(int parity) {
    return IntStream.range(0, 100)
        .mapToObj(i -> "k" + i)
        .filter(key -> HashSlot.of(key) % 2 == parity)
        .limit(2)
        .toList();
  }
}
