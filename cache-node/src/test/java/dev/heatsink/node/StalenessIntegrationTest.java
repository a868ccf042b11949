package dev.heatsink.node;

import static dev.heatsink.node.Wire.LINK_ERROR;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.callOnceLinked;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.keepReading;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What max-staleness allows, and what it still does not. */
class StalenessIntegrationTest {
  private static final Duration BRIEF = Duration.ofMillis(300);

  /** Unless a key says otherwise, its copy would outlive the test if nothing dropped it. */
  @AutoClose
  private final Rig rig =
      Rig.start(settings ->
          settings
              .maxStaleness(Duration.ofMinutes(5))
              .maxStaleness("brief:", BRIEF)
              .maxStaleness("exact:", Duration.ZERO)
              .originTimeout(Duration.ofSeconds(2)));

  private final RawClient client = rig.connect();

  @Test
  void onlyKeysThatMayBeStaleAreAnsweredWithoutTheOrigin() {
    String key = copyNewKeyAndItsExactTwin();
    rig.proxy.goSilent();
    rig.onOrigin("MSET %1$s new exact:%1$s new".formatted(key));

    assertThat(call(client, "GET " + key)).isEqualTo(bulk("old"));
    client.send("GET", "exact:" + key);
    eventually().until(() -> !rig.proxy.heldRequests().isEmpty());
    rig.proxy.release();
    assertThat(client.read()).isEqualTo(bulk("new"));
  }

  @Test
  void hitsStopWithinTheBoundWhenTheLinkGoesSilent() {
    rig.onOrigin("SET brief:k old");
    rig.copy(client, "GET brief:k");
    rig.proxy.goSilent();
    rig.onOrigin("SET brief:k new");
    long written = System.nanoTime();

    eventually()
        .until(() -> {
          Duration age = Duration.ofNanos(System.nanoTime() - written);
          String reply = call(client, "GET brief:k");
          if (reply.equals(bulk("old"))) {
            assertThat(age).isLessThanOrEqualTo(BRIEF);
          }
          return reply.startsWith(LINK_ERROR);
        });

    rig.proxy.release();
    assertThat(callOnceLinked(client, "GET brief:k")).isEqualTo(bulk("new"));
  }

  @Test
  void aWriteOnTheOriginShowsWithinTheBound() {
    rig.onOrigin("SET brief:k old");
    rig.copy(client, "GET brief:k");

    rig.onOrigin("SET brief:k new");

    keepReading(BRIEF, client, "GET brief:k");
    assertThat(call(client, "GET brief:k")).isEqualTo(bulk("new"));
  }

  @Test
  void copiesDoNotOutliveTheirLink() {
    rig.onOrigin("MSET k old cold marker");
    rig.copy(client, "GET k");
    rig.proxy.holdReplies();
    rig.onOrigin("SET k new");
    client.send("GET", "cold");
    eventually().until(() -> rig.proxy.heldReplies().contains(bulk("marker")));

    rig.proxy.cut();
    rig.proxy.release();

    assertThat(client.read()).startsWith(LINK_ERROR);
    assertThat(callOnceLinked(client, "GET k")).isEqualTo(bulk("new"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET k new",
        "MSET other x k new",
        "SET other new;RENAME other k",
        "MULTI;SET k new;EXEC",
        "EVAL return(redis.call('set','k','new')) 0",
        "SELECT 1;SET k new;COPY k k DB 0 REPLACE;SELECT 0"
      })
  void aConnectionReadsItsOwnWrites(String writes) {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");

    List<String> replies = pipeline(client, ("GET k;" + writes + ";GET k").split(";"));

    assertThat(replies).startsWith(bulk("old")).endsWith(bulk("new"));
  }

  @Test
  void aConnectionReadsItsOwnFlushAndItsOwnBlockingPop() {
    rig.onOrigin("SET k v", "RPUSH list only");
    rig.copy(client, "GET k");
    rig.copy(client, "LINDEX list 0");

    assertThat(pipeline(client, "BLPOP list 0", "LINDEX list 0")).endsWith(NIL);
    assertThat(pipeline(client, "FLUSHALL", "GET k")).containsExactly(OK, NIL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GETRANGE k 0 -1",
        "MGET k cold",
        "GETEX k",
        "MULTI;GET k;EXEC",
        "WATCH k;GET k;UNWATCH",
        "EVAL_RO return(redis.call('get','k')) 0"
      })
  void aConnectionThatSawANewValueSomeOtherWayNeverSeesTheOldOneAgain(String reads) {
    rig.onOrigin("SET k old");
    rig.copy(client, "GET k");
    rig.onOrigin("SET k new");

    String seen = String.join("", pipeline(client, (reads + ";GET k").split(";")));

    assertThat(seen).containsPattern("old|new").doesNotContainPattern("(?s)new.*old");
  }

  @Test
  void aCounterNeverGoesBackInTime() {
    run(client, "SET brief:n 0");
    rig.copy(client, "GET brief:n");
    List<Long> seen = new ArrayList<>();

    for (int i = 0; i < 200; i++) {
      rig.onOrigin("INCR brief:n");
      pipeline(client, "GET brief:n", "GETRANGE brief:n 0 " + (i % 7 + 9), "GET brief:n")
          .forEach(reply -> seen.add(number(reply)));
    }

    assertThat(seen).isSorted();
  }

  @Test
  void aCopyStillExpiresWithItsKey() {
    rig.onOrigin("DEBUG SET-ACTIVE-EXPIRE 0", "SET k v PX 500");
    rig.copy(client, "GET k");

    keepReading(Duration.ofMillis(510), client, "GET k");

    assertThat(call(client, "GET k")).isEqualTo(NIL);
  }

  /** A copy lives for a second, so this goes on until it has a key whose copies are young. */
  private String copyNewKeyAndItsExactTwin() {
    for (int attempt = 0; ; attempt++) {
      String key = "k" + attempt;
      rig.onOrigin("MSET %1$s old exact:%1$s old".formatted(key));
      long began = System.nanoTime();
      rig.copy(client, "GET " + key);
      rig.copy(client, "GET exact:" + key);
      if (System.nanoTime() - began < BRIEF.toNanos()) {
        return key;
      }
    }
  }
}
