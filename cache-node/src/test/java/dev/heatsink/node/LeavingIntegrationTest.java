package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeavingIntegrationTest {
  @AutoClose private final Rig rig = Rig.start(_ -> {});

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSubscriberThatLeavesIsNoTroubleWithTheOrigin(boolean quits) throws IOException {
    RawClient writer = rig.connect();
    run(writer, "SET k v");
    RawClient subscriber = rig.connect();
    run(subscriber, "SUBSCRIBE news");

    if (quits) {
      assertThat(call(subscriber, "QUIT")).isEqualTo(OK);
    } else {
      subscriber.socket().shutdownOutput();
    }
    assertThat(subscriber.isClosedByServer()).isTrue();

    assertThat(call(writer, "WAIT 0 10")).isEqualTo(integer(0));
    assertThat(rig.metric("heatsink_links_lost_total")).isZero();
  }
}
