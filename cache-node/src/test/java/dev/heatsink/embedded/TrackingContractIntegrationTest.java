package dev.heatsink.embedded;

import static dev.heatsink.embedded.Frames.EVERYTHING_INVALIDATED;
import static dev.heatsink.embedded.Frames.OK;
import static dev.heatsink.embedded.Frames.PONG;
import static dev.heatsink.embedded.Frames.QUEUED;
import static dev.heatsink.embedded.Frames.array;
import static dev.heatsink.embedded.Frames.exchange;
import static dev.heatsink.embedded.Frames.integer;
import static dev.heatsink.embedded.Frames.invalidation;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The link always speaks RESP3, as a node's does; the contract's client is the other writer. */
class TrackingContractIntegrationTest extends Contract {
  private RawClient link;

  @BeforeEach
  void openLink() {
    link = ORIGINS.connect(kind, 3);
    assertThat(exchange(link, "CLIENT TRACKING ON OPTIN")).containsExactly(OK);
  }

  @Test
  void anAcknowledgedWriteIsAnnouncedBeforeTheNextBarrier() {
    for (int i = 1; i <= 50; i++) {
      register("k");
      expect("INCR k", i);
      assertThat(exchange(link, "PING")).containsExactly(invalidation("k"), PONG);
    }
  }

  @Test
  void oneInvalidationEndsTheRegistration() {
    register("k");
    exchange(client, "SET k 1", "SET k 2");
    assertThat(exchange(link)).containsExactly(invalidation("k"));
  }

  @Test
  void everyIdleReaderHearsOfAWriteInAnyDatabase() {
    RawClient second = ORIGINS.connect(kind, 3);
    exchange(second, "CLIENT TRACKING ON", "MGET other k");
    register("k");
    exchange(client, "SELECT 3", "SET k v");
    assertThat(link.read()).isEqualTo(invalidation("k"));
    assertThat(second.read()).isEqualTo(invalidation("k"));
  }

  @Test
  void aWriteThatChangesNothingIsNotAnnounced() {
    expect("SADD s a", 1);
    register("s");
    exchange(client, "SADD s a", "SREM s b", "PERSIST s", "SETNX s v", "INCR s");
    assertThat(exchange(link)).isEmpty();
    expect("EXPIRE s 100", 1);
    assertThat(exchange(link)).containsExactly(invalidation("s"));
  }

  @Test
  void theInvalidationOfAnOwnWriteFollowsItsReply() {
    register("k");
    assertThat(exchange(link, "SET k v", "PING")).containsExactly(OK, invalidation("k"), PONG);
  }

  @Test
  void theInvalidationOfAnOwnTransactionFollowsExec() {
    register("k");
    assertThat(exchange(link, "MULTI", "INCRBY k 2", "EXPIRE k 60", "EXEC", "PING"))
        .containsExactly(
            OK, QUEUED, QUEUED, array(integer(2), integer(1)), invalidation("k"), PONG);
  }

  @Test
  void optingInCoversOneCommandOrOneTransaction() {
    exchange(link, "CLIENT CACHING YES", "GET a", "GET b");
    exchange(link, "CLIENT CACHING YES", "PING", "GET c");
    exchange(link, "CLIENT CACHING YES", "MULTI", "GET d", "GET e", "EXEC", "GET f");
    expect("MSET a 1 b 1 c 1 d 1 e 1 f 1", OK);
    assertThat(exchange(link))
        .containsExactly(invalidation("a"), invalidation("d"), invalidation("e"));
  }

  @Test
  void aFlushOfAnyDatabaseInvalidatesEverything() {
    register("k");
    exchange(client, "SELECT 9", "FLUSHDB", "SET k v");
    assertThat(exchange(link)).containsExactly(EVERYTHING_INVALIDATED);
    // Redis 8 announces a connection's own flush before its reply; Redis 7 and Valkey after it.
    assertThat(exchange(link, "FLUSHALL", "PING"))
        .containsExactlyInAnyOrder(OK, EVERYTHING_INVALIDATED, PONG)
        .endsWith(PONG);
  }

  @Test
  void expiryInvalidates() {
    // One transaction, so that the key cannot expire before it is registered.
    assertThat(exchange(link, "CLIENT CACHING YES", "MULTI", "SET k v PX 20", "GET k", "EXEC"))
        .contains(array(OK, bulk("v")))
        .satisfiesAnyOf(
            frames -> assertThat(frames).last().isEqualTo(invalidation("k")),
            _ -> assertThat(link.read()).isEqualTo(invalidation("k")));
  }

  @Test
  void nothingIsSentAfterTrackingIsOff() {
    register("k");
    exchange(link, "CLIENT TRACKING OFF");
    exchange(client, "SET k v", "FLUSHALL");
    assertThat(exchange(link)).isEmpty();
  }

  @Test
  void onlyResp3CarriesInvalidations() {
    assertThat(exchange(client, "CLIENT TRACKING ON", "GET k", "SET k v"))
        .hasSize(protocol == 3 ? 4 : 3)
        .startsWith(OK, nil(), OK);
  }

  @Test
  void optingInNeedsOptInMode() {
    expectError(
        "CLIENT CACHING YES",
        "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or"
            + " OPTOUT mode enabled");
    expect("CLIENT TRACKING ON", OK);
    expectError(
        "CLIENT CACHING YES",
        "ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.");
    expectError(
        "CLIENT CACHING NO",
        "ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.");
  }

  private void register(String key) {
    assertThat(exchange(link, "CLIENT CACHING YES", "PTTL " + key)).hasSize(2).startsWith(OK);
  }
}
