package dev.heatsink.node;

import static dev.heatsink.node.TwoOrigins.rules;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The old origin refuses the node's watch for stray writes, while the mover's own still runs. */
class MoveHandoverIntegrationTest {
  private static final Pattern REFUSALS =
      Pattern.compile("cmdstat_client\\|tracking:.*rejected_calls=(\\d+)");

  private final TwoOrigins two = new TwoOrigins();

  @BeforeEach
  void moveAndRefuseTheWatch() {
    two.whileCatchingUp(
        "action=move&to=big", () -> run(two.toHome(), "ACL SETUSER default -client|tracking"));
  }

  @AfterEach
  void close() {
    two.close();
  }

  @Test
  void aWriteBeforeALateWatchIsCounted() {
    awaitRefusals(6); // a second's worth, which is longer than the rest of the move takes
    run(two.toHome(), "SET t:stray x", "ACL SETUSER default +client|tracking");

    assertThat(two.outcome()).isNull();
    assertThat(notes()).isEqualTo("[]");
    assertThat(two.carryOut("action=finish")).contains("writes (1) have gone straight");

    run(two.toHome(), "SET t:later x");
    eventually().until(() -> two.carryOut("action=finish").contains("writes (2)"));
  }

  @Test
  void theOperatorIsToldOfAWatchThatDoesNotBegin() {
    awaitRefusals(1);
    run(two.toHome(), "SET t:stray x");

    assertThat(two.outcome()).isNull();
    assertThat(notes()).contains("cannot watch 'default'", "--finish");
    assertThat(two.carryOut("action=finish")).contains("writes (1) have gone straight");
  }

  private void awaitRefusals(int least) {
    eventually()
        .until(() ->
            REFUSALS
                .matcher(two.home.run("INFO", "commandstats"))
                .results()
                .anyMatch(found -> Integer.parseInt(found.group(1)) >= least));
  }

  private String notes() {
    return rules(two.front).getJsonObject("attempt").getJsonArray("notes").encode();
  }
}
