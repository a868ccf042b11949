package dev.heatsink.node;

import static dev.heatsink.node.Front.COMBINED_WRITES;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.inParallel;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Combined writes relieve the origin, and each caller gets the reply it would have got alone. */
class CombiningIntegrationTest {
  @AutoClose private static final Rig RIG = Rig.start(settings -> settings.threads(2));

  private final RawClient client = RIG.connect();

  @ParameterizedTest
  @ValueSource(strings = {"INCR tickets", "HINCRBY stock tickets 1"})
  void concurrentIncrementsThroughTwoLoopsEachGetAValueOfTheirOwn(String increment) {
    long combined = RIG.metric(COMBINED_WRITES);

    List<List<Long>> perClient =
        inParallel(
            6,
            () -> {
              RawClient caller = RIG.connect();
              return Stream.generate(() -> repeat(caller, 10, increment))
                  .limit(100)
                  .flatMap(List::stream)
                  .map(Wire::number)
                  .toList();
            });

    assertThat(perClient).allSatisfy(values -> assertThat(values).isSorted());
    assertThat(perClient.stream().flatMap(List::stream).sorted().toList())
        .isEqualTo(LongStream.rangeClosed(1, 6000).boxed().toList());
    assertThat(RIG.metric(COMBINED_WRITES)).isGreaterThan(combined);
    assertThat(RIG.originInfo("tracking_clients")).as("one link for each loop").isEqualTo(2);
  }

  @Test
  void incrementsOfTextFailAndTheSetBehindThemStands() {
    RIG.combine(client, "INCR k");
    RIG.onOrigin("SET k text");
    String error = RIG.askOrigin("INCR k");

    assertThat(pipeline(client, "INCR k", "INCR k", "SET k 0")).containsExactly(error, error, OK);
    assertThat(RIG.askOrigin("GET k")).isEqualTo(bulk("0"));
  }

  @Test
  void incrementsSucceedRightUpToOverflow() {
    RIG.combine(client, "INCR edge");
    RIG.onOrigin("SET edge " + (Long.MAX_VALUE - 2));

    List<String> replies = repeat(client, 4, "INCR edge");

    String overflow = RIG.askOrigin("INCR edge");
    assertThat(replies)
        .containsExactly(integer(Long.MAX_VALUE - 1), integer(Long.MAX_VALUE), overflow, overflow);
  }

  @Test
  void anExpireBehindIncrementsThatOverflowRunsOnce() {
    RIG.combine(client, "INCR full");
    RIG.onOrigin("SET full " + (Long.MAX_VALUE - 1));

    List<String> replies = pipeline(client, "INCR full", "INCR full", "EXPIRE full 1000 NX");

    assertThat(replies)
        .containsExactly(integer(Long.MAX_VALUE), RIG.askOrigin("INCR full"), integer(1));
  }

  @Test
  void aRateLimitersPairsCostTheOriginLittle() {
    RIG.combine(client, "INCR limit");
    RIG.onOrigin("DEL limit");
    long before = RIG.originCommands();

    client.sendRaw(frames("INCR limit", "EXPIRE limit 1000").repeat(100));

    for (int i = 1; i <= 100; i++) {
      assertThat(read(client, 2)).containsExactly(integer(i), integer(1));
    }
    assertThat(RIG.originCommands() - before).isLessThan(50);
    assertThat(number(RIG.askOrigin("TTL limit"))).isBetween(900L, 1000L);
  }

  @Test
  void aRunOfSetsLeavesTheLastValue() {
    RIG.combine(client, "SET last 0");
    long before = RIG.originInfo("cmdstat_set");
    String[] sets = IntStream.range(0, 100).mapToObj(i -> "SET last " + i).toArray(String[]::new);

    assertThat(pipeline(client, sets)).containsOnly(OK);

    assertThat(RIG.askOrigin("GET last")).isEqualTo(bulk("99"));
    assertThat(RIG.originInfo("cmdstat_set") - before).isLessThan(25);
  }

  @Test
  void aCombinedWriteOvertakesNothingOnItsConnection() {
    RIG.combine(client, "INCR n");
    RIG.onOrigin("SET n 0");

    assertThat(pipeline(client, "INCR n", "COPY n saved", "INCR n", "GET n", "INCR n"))
        .containsExactly(integer(1), integer(1), integer(2), bulk("2"), integer(3));
    assertThat(call(client, "GET saved")).isEqualTo(bulk("1"));
  }
}
