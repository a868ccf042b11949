package dev.heatsink.client;

import static dev.heatsink.client.Rig.MINUTE;
import static dev.heatsink.client.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What callers hear, and what is sent next, when a scripted node fails them. */
class OutcomeIntegrationTest {
  private static final Reply NIL = Reply.nil('$', false);
  private static final Reply NOT_SENT = LinkException.unreachable("refused").reply();
  private static final Reply DENIED = Reply.error("NOPERM no such right");
  private static final String EXPIRE = "adds PEXPIRE n 60000 NX";

  @AutoClose private final Rig rig = new Rig();
  private ScriptedNode node;
  private Heatsink client;
  private Cache<String> cache;
  private Counter counter;

  @BeforeEach
  void connect() throws IOException {
    node = rig.own(new ScriptedNode("a"));
    Reply none = Reply.array(List.of());
    node.ring = Reply.array(List.of(Reply.number(0), none, none));
    client = rig.client(node.port());
    cache = client.cache("c:", Codec.string()).build();
    counter = client.counter("n", MINUTE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ERR Heatsink cannot reach the origin (refused); it may have run in part",
        "TRYAGAIN Heatsink: the slot is moving between primaries; it may have run in part",
        "ERR Heatsink cannot hold a reply of over 9 bytes; the command has run"
      })
  void aWriteThatMayHaveRunIsReportedAndNotRepeated(String error) {
    node.script = _ -> Reply.error(error);
    assertThatThrownBy(() -> cache.invalidate("k")).isInstanceOf(UnknownOutcomeException.class);
    assertThat(node.commands).hasSize(1);
    assertThatThrownBy(() -> cache.get("k")).isExactlyInstanceOf(HeatsinkException.class);
  }

  @Test
  void aWriteThatWasNotSentIsRepeated() {
    node.script = _ -> node.commands.isEmpty() ? NOT_SENT : Reply.number(1);
    cache.invalidate("k");
    assertThat(node.commands).hasSize(2);
  }

  @Test
  void aClearDoesNotTrustACursorAfterItsNodeHasLostTheOrigin() {
    Reply none = Reply.array(List.of());
    Reply more = Reply.array(List.of(Reply.bulk("7"), none));
    Reply last = Reply.array(List.of(Reply.bulk("0"), none));
    List<Reply> replies = List.of(more, NOT_SENT, last, last, last);
    node.script = _ -> replies.get(node.commands.size());

    cache.clear();

    assertThat(node.commands)
        .map(command -> command.replaceFirst(".*SCAN (\\d+) (?s).*", "$1"))
        .containsExactly("0", "7", "7", "0", "0");
  }

  @Test
  void aClearThatFailsIsUnknownOnceItHasDeleted() {
    node.script = _ -> DENIED;
    assertThatThrownBy(cache::clear).isExactlyInstanceOf(HeatsinkException.class);

    node.commands.clear();
    Reply page = Reply.array(List.of(Reply.bulk("0"), Reply.array(List.of(Reply.bulk("c:k")))));
    List<Reply> replies = List.of(page, Reply.number(1), DENIED);
    node.script = _ -> replies.get(node.commands.size());
    assertThatThrownBy(cache::clear)
        .isInstanceOf(UnknownOutcomeException.class)
        .hasMessageContaining("NOPERM");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPutWhoseLeaseMayRemainIsUnknown(boolean refused) {
    node.script =
        words -> words.get(0).equals("SET") ? Reply.status("OK") : refused ? DENIED : null;
    assertThatThrownBy(() -> cache.put("k", "v")).isInstanceOf(UnknownOutcomeException.class);
    assertThat(node.commands).hasSize(2);
  }

  @Test
  void aNewCounterHasItsTtlBeforeItsCallerHearsAndAnOldOneIsCheckedSeldom() {
    counter.add(1);
    assertThat(node.commands).containsExactly("adds INCRBY n 1", EXPIRE);

    node.script = _ -> Reply.number(7);
    node.commands.clear();
    IntStream.range(0, 100).forEach(_ -> counter.add(1));
    assertThat(node.commands).filteredOn(EXPIRE::equals).hasSizeLessThan(30);
    node.commands.clear();
    until(() -> counter.addAndGet(1) == 7 && node.commands.contains(EXPIRE));
  }

  @Test
  void aLostTtlIsSentAgainAndItsAddIsNot() {
    node.script =
        words ->
            words.get(0).equals("PEXPIRE") && !node.commands.contains(EXPIRE)
                ? null
                : Reply.number(1);
    counter.add(1);
    until(() -> node.commands.size() == 4);
    assertThat(node.commands).containsExactly("adds INCRBY n 1", EXPIRE, "GET n", EXPIRE);
  }

  @Test
  void afterAnUnknownAddOnlyACounterGetsATtl() {
    node.script =
        words ->
            words.get(0).equals("INCRBY")
                ? null
                : Reply.bulk(words.get(1).equals("n") ? "1" : "text");
    assertThatThrownBy(() -> client.counter("other", MINUTE).add(1))
        .isInstanceOf(UnknownOutcomeException.class);
    assertThatThrownBy(() -> counter.add(1)).isInstanceOf(UnknownOutcomeException.class);
    until(() -> node.commands.contains(EXPIRE));
    assertThat(node.commands).filteredOn(command -> command.contains("PEXPIRE")).hasSize(1);
  }

  @Test
  void aFailedRenewalIsSoonFollowedByAnother() {
    List<Long> renewals = new CopyOnWriteArrayList<>();
    node.script =
        words -> {
          if (words.get(0).equals("GET")) {
            return NIL;
          }
          if (words.contains("HSET")) {
            return Reply.array(List.of(NIL));
          }
          renewals.add(System.nanoTime());
          return LinkException.lost("silence").reply();
        };
    client
        .cache("c:", Codec.string())
        .lease(Duration.ofSeconds(6))
        .build()
        .getAsync("k", _ -> new CompletableFuture<>());
    until(() -> renewals.size() >= 3);
    assertThat(Duration.ofNanos(renewals.get(2) - renewals.get(0)))
        .isLessThan(Duration.ofSeconds(3));
  }
}
