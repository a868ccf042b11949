package dev.heatsink.faults.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heatsink.client.Heatsink;
import dev.heatsink.faults.history.Journal;
import dev.heatsink.faults.history.Op;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.Ports;
import dev.heatsink.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a client must be able to do once the faults are over. A bare Redis stands for the node. */
class RecoveryIntegrationTest {
  private static final Duration BRIEF = Duration.ofMillis(100);
  private static final Duration AMPLE = Duration.ofSeconds(30);

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final FaultProxy proxy = FaultProxy.to(redis.port());
  private final Keys keys = new Keys(1);
  private final Worker plain = new PlainWorker(1, keys, 1, List.of(proxy.port()));

  @TempDir Path directory;

  @Test
  void aWorkerEndsByReadingEveryKeyForTheChecker() throws IOException {
    plain.run(directory, () -> false, AMPLE);

    assertThat(Journal.read(directory.resolve(plain.name)))
        .filteredOn(Op::isDone)
        .extracting(Op::cell)
        .containsExactlyElementsOf(keys.cells());
  }

  @Test
  void anSdkThatOnlyRefusesFails() {
    try (Heatsink client =
        Heatsink.builder("heatsink://127.0.0.1:" + Ports.free())
            .timeout(BRIEF)
            .waitForNode(false)
            .connect()) {
      Worker sdk = new SdkWorker(1, keys, 1, new SdkWorker.Sdk(client), SdkWorker.Role.OTHERS);

      assertThatIllegalStateException()
          .isThrownBy(() -> sdk.run(directory, () -> false, BRIEF))
          .withMessageContaining("sdk1 cannot read");
    }
  }

  @Test
  void aConnectionThatWasGivenUpMustStillBeAnsweredOrClosed() {
    assertThat(plain.readsOf(keys.cells())).isNotEmpty();
    proxy.holdReplies();
    plain.send(plain.readsOf(keys.cells()));
    proxy.release();
    assertThat(plain.readsOf(keys.cells())).as("on a new connection").isNotEmpty();

    plain.awaitOverdue(AMPLE);
    proxy.holdReplies();
    assertThatIllegalStateException()
        .isThrownBy(() -> plain.awaitOverdue(BRIEF))
        .withMessage("plain1.1 is neither answered nor closed");
    proxy.cut();
    plain.awaitOverdue(AMPLE);
    plain.finish();
  }
}
