package dev.heatsink.node;

import static dev.heatsink.node.TwoOrigins.rules;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.rules.RuleCopy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What becomes of moved keys when an origin loses data, or a node is set up wrongly. */
class RulesIntegrationTest {
  @Test
  void theOldKeysOutliveATargetThatHasLostItsData() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient client = two.front.connect();
      run(client, "SET t:1 precious");
      assertThat(two.carryOut("action=move&to=big")).isNull();
      two.big.restart();
      assertThat(Wire.callOnceLinked(client, "GET t:1")).isEqualTo(NIL);

      assertThat(two.carryOut("action=finish")).contains("'big' has lost data", "--revert");
      assertThat(two.carryOut("action=back")).contains("'big' has lost data");
      assertThat(two.carryOut("action=revert")).contains("--force");
      assertThat(two.carryOut("action=revert&force=true")).isNull();
      assertThat(two.carryOut("action=revert&force=true")).as("a repeat does not undo it").isNull();

      assertThat(call(client, "GET t:1")).isEqualTo(bulk("precious"));
      assertThat(two.carryOut("action=finish")).isNull();
    }
  }

  @Test
  void anOrderThatFollowsAnOutageDoesNotFailWithIt() {
    try (TwoOrigins two = new TwoOrigins()) {
      RawClient client = two.front.connect();
      run(client, "SET t:1 precious");
      assertThat(two.carryOut("action=move&to=big")).isNull();
      two.big.kill();
      Wire.keepReading(Duration.ofSeconds(2), client, "GET u:1"); // the pauses between dials grow
      assertThat(two.carryOut("action=finish")).contains("connection refused");

      two.big.restart();
      assertThat(two.carryOut("action=finish")).contains("'big' has lost data");
    }
  }

  @Test
  void aNodeThatMeansAnotherServerByTheSameNameRefusesItsKeys() {
    try (TwoOrigins two = new TwoOrigins();
        RedisServer wrong = RedisServer.start()) {
      assertThat(two.carryOut("action=assign&to=big")).isNull();
      Front mistaken =
          two.keep(new Front(two.home.uri(), settings -> settings.origin("big", wrong.uri())));
      RawClient client = mistaken.connect();

      assertThat(call(client, "SET t:1 split")).contains("other nodes mean another server");
      assertThat(call(client, "GET u:1")).isEqualTo(NIL);
      assertThat(rules(mistaken).getString("problem")).contains("'big'");
      run(two.front.connect(), "SET t:1 whole");

      two.big.kill();
      Wire.keepReading(Duration.ofSeconds(3), client, "GET u:1"); // longer than a lease
      assertThat(call(client, "SET t:1 split")).contains("other nodes mean another server");
    }
  }

  @Test
  void theRulesOutliveAFlushAndANodeThatCannotEstablishThemRefuses() {
    try (TwoOrigins two = new TwoOrigins()) {
      assertThat(two.carryOut("action=assign&to=big")).isNull();
      RawClient client = two.front.connect();
      run(client, "SET t:1 v");
      run(two.toHome(), "FLUSHALL");
      RawClient direct = two.toHome();
      eventually()
          .until(() ->
              call(direct, "HEXISTS " + RuleCopy.ALL_KEYS.getFirst() + " vouched")
                  .equals(integer(1)));
      assertThat(call(client, "GET t:1")).isEqualTo(bulk("v"));

      Front ignorant = two.keep(new Front(two.home.uri()));
      assertThat(pipeline(ignorant.connect(), "SET t:1 lost", "GET u:1"))
          .containsExactly(
              "-ERR Heatsink keeps this key in origin 'big', which is not in this node's settings\r\n",
              NIL);
      ignorant.close();
      two.front.close();

      run(two.toBig(), "SAVE");
      two.big.kill();
      Front informed = two.addNode();
      assertThat(call(informed.connect(), "GET u:1"))
          .as("the default origin's copy is vouched for")
          .isEqualTo(NIL);
      assertThat(call(informed.connect(), "GET t:1")).startsWith("-ERR Heatsink cannot reach");
      informed.close();

      two.home.restart();
      Front fresh = two.addNode();
      RawClient late = fresh.connect();
      assertThat(call(late, "SET t:1 guess"))
          .contains("no rules can be read from 'big'", "nothing was sent");
      assertThat(fresh.get("/health/ready").statusCode()).isEqualTo(503);
      two.big.restart();
      assertThat(Wire.callOnceLinked(late, "GET t:1")).isEqualTo(bulk("v"));
    }
  }
}
