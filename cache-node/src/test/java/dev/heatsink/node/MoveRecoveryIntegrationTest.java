package dev.heatsink.node;

import static dev.heatsink.node.TwoOrigins.rules;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.move.Moves;
import dev.heatsink.testkit.RawClient;
import io.vertx.core.json.JsonObject;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An operator can always bring a move to an end, and never by losing the only copy. */
class MoveRecoveryIntegrationTest {
  private static final String MOVE = "action=move&to=big";

  @AutoClose private final TwoOrigins two = new TwoOrigins();
  private final RawClient client = two.front.connect();

  @Test
  void keysThatWereMovedBackAndThenLostCanBeRevertedTo() {
    run(client, "SET t:1 precious");
    assertThat(two.carryOut(MOVE)).isNull();
    assertThat(two.carryOut("action=back")).isNull();
    two.home.restart();
    assertThat(Wire.callOnceLinked(client, "GET t:1")).isEqualTo(NIL);
    assertThat(two.carryOut("action=finish")).contains("'default' has lost data", "--revert");

    assertThat(two.carryOut("action=revert&force=true")).isNull();
    assertThat(two.carryOut("action=revert&force=true")).as("a repeat does not undo it").isNull();
    assertThat(two.carryOut("action=finish")).isNull();

    assertThat(call(client, "GET t:1")).isEqualTo(bulk("precious"));
  }

  @Test
  void aRevertToAnOriginThatHasLostDataIsNotUndoneByARepeat() {
    run(client, "SET t:1 old");
    assertThat(two.carryOut(MOVE)).isNull();
    two.home.restart();
    assertThat(Wire.callOnceLinked(client, "GET u:1")).isEqualTo(NIL);
    assertThat(two.carryOut("action=revert&force=true")).isNull();
    run(client, "SET t:1 new");

    assertThat(two.carryOut("action=revert&force=true")).isNull();

    assertThat(call(client, "GET t:1")).isEqualTo(bulk("new"));
  }

  @Test
  void aMoveCanBeForcedToEndAlthoughItsOldKeysCannotBeDeleted() {
    run(client, "SET t:1 v");
    assertThat(two.carryOut(MOVE)).isNull();
    RawClient old = two.toHome();
    run(old, "ACL SETUSER default -unlink");

    assertThat(two.carryOut("action=finish")).contains("UNLINK", "NOPERM", "--force");
    assertThat(two.carryOut("action=finish&force=true")).isNull();

    assertThat(attempt().getJsonArray("notes").encode()).contains("left in 'default'", "NOPERM");
    assertThat(rules(two.front).getJsonArray("moves")).isEmpty();
    assertThat(call(old, "EXISTS t:1")).isEqualTo(integer(1));
    assertThat(call(client, "GET t:1")).isEqualTo(bulk("v"));
  }

  @Test
  void aMoverThatFailsAtOnceGivesUpItsClaim() {
    run(client, "SET t:1 v");
    run(two.toBig(), "ACL SETUSER default -client|list");

    assertThat(two.carryOut(MOVE + "&force=true")).contains("NOPERM");

    Front withOneOrigin = two.keep(new Front(two.home.uri()));
    assertThat(call(withOneOrigin.connect(), "GET t:1")).isEqualTo(bulk("v"));
  }

  @Test
  void aNodeThatMayNotReadTheRulesStopsTheMove() {
    run(two.toHome(), "SET t:1 v", "ACL SETUSER blind on >secret ~t:* +@all");
    Front blind = two.keep(new Front(two.home.uri().replace("//", "//blind:secret@")));
    run(blind.connect(), "GET t:1");
    eventually().until(() -> two.home.run("CLIENT", "LIST").contains(Moves.LINK_WITHOUT_RULES));

    assertThat(two.carryOut(MOVE + "&force=true")).contains("may not read the rules", "127.0.0.1");

    blind.close();
    eventually().until(() -> !two.home.run("CLIENT", "LIST").contains(Moves.LINK_WITHOUT_RULES));
    assertThat(two.carryOut(MOVE + "&force=true")).isNull();
  }

  @Test
  void theSameOrderChangesTheRateOfARunningMoveOnlyIfItGivesOne() {
    Wire.pipeline(
        client,
        IntStream.range(0, 20_000).mapToObj(i -> "SET t:" + i + " v").toArray(String[]::new));
    two.start(MOVE + "&rate=1000"); // it would take a minute
    String id = attempt().getString("id");
    two.start(MOVE);
    eventually().until(() -> attempt().getLong("copied") > 1500);
    assertThat(attempt().getLong("copied")).isLessThan(20_000);

    two.start(MOVE + "&rate=100000");

    assertThat(two.outcome()).isNull();
    assertThat(attempt().getString("id")).isEqualTo(id);
  }

  private JsonObject attempt() {
    return rules(two.front).getJsonObject("attempt");
  }
}
