package dev.heatsink.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DamagedSaltsIntegrationTest {
  private static final String TOTAL = "sum:{1.s}";
  private static final String RECORD = "heatsink:{a}:" + TOTAL + "#salt";
  private static final String SUB_KEY = "heatsink:{b}:" + TOTAL + "#g.0";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  @BeforeEach
  void openSubKey() {
    REDIS.run("FLUSHALL");
    REDIS.run("HSET", SUB_KEY, "state", "open");
  }

  @Test
  void onlyASubKeyOrTheRecordExcusesAdds() {
    assertThat(evicted(RECORD, 0).hasLostAPart(TOTAL)).isTrue();
    assertThat(evicted(SUB_KEY, 0).hasLostAPart(TOTAL)).isTrue();
    assertThat(evicted("heatsink:{a}:salts", 0).hasLostAPart(TOTAL)).isFalse();
  }

  @Test
  void aDamagedSaltThatGoesOnTakingAddsFails() {
    for (String part : List.of(RECORD, "heatsink:{c}:" + TOTAL + "#g.1")) {
      assertThatIllegalStateException()
          .isThrownBy(() -> awaitEnd(evicted(part, 1)))
          .withMessageContaining("still take adds");
    }
  }

  @Test
  void aLeftoverThatTakesNoneIsLeftAloneAndExcusesNoLonger() {
    long end = awaitEnd(evicted(RECORD, 0));

    assertThat(Duration.ofNanos(System.nanoTime() - end)).isGreaterThan(Duration.ofMillis(100));
    assertThat(Direct.keys(REDIS, "*")).containsExactly(SUB_KEY);
  }

  @Test
  void aSoundSaltOfTheSameKeyMayTakeAdds() {
    REDIS.run("HSET", RECORD, "salt", "1 STRING g 1,2 manual " + TOTAL);

    assertThat(awaitEnd(evicted(RECORD, 1))).isLessThan(System.nanoTime());
    assertThat(awaitEnd(evicted("heatsink:{c}:" + TOTAL + "#f.1", 1)))
        .isLessThan(System.nanoTime());
  }

  /** The sub-key takes this many batches before each look at it. */
  private static DamagedSalts evicted(String part, int batches) {
    return new DamagedSalts(
        List.of(part),
        _ -> {
          REDIS.run("HINCRBY", SUB_KEY, "batches", batches);
          return REDIS;
        });
  }

  private static long awaitEnd(DamagedSalts salts) {
    return salts.awaitEnd(List.of(TOTAL), List.of(RECORD, SUB_KEY), Duration.ofMillis(100));
  }
}
