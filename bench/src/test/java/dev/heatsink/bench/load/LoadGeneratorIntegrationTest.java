package dev.heatsink.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heatsink.bench.load.Workload.Operation;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadGeneratorIntegrationTest {
  private static final Duration BRIEFLY = Duration.ofMillis(20);

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final RawClient client = redis.connect();

  @ParameterizedTest
  @EnumSource
  void countsWhatRedisCounts(Operation operation) {
    Workload workload = new Workload(operation, new Keys("k", 1, 0, 16), Shape.multiplexed(3, 7));
    try (LoadGenerator generator = connect(workload)) {
      client.call("CONFIG", "RESETSTAT");
      long requests = generator.runFor(BRIEFLY) + generator.runFor(BRIEFLY);
      assertThat(client.call("INFO", "stats"))
          .contains("total_commands_processed:" + (requests + 1) + "\r\n");
    }
  }

  @Test
  void failsWhenAValueIsWrong() {
    Workload workload =
        new Workload(Operation.GET, new Keys("k", 10, 1.2, 3), Shape.pipelined(2, 64).inResp3());
    try (LoadGenerator generator = connect(workload)) {
      assertThat(client.call("CLIENT", "LIST")).contains("resp=3");
      client.call("SET", "k:0", "bad");
      assertThatIllegalStateException()
          .isThrownBy(() -> generator.runFor(BRIEFLY))
          .withMessageContainingAll("GET $3 k:0", "bad");
    }
  }

  @Test
  void sendsValuesLargerThanTheSocketBuffers() {
    String value = Exchange.value("k", 0, 16 << 20);
    LoadGenerator.sendOnce(
        redis.port(), 8, List.of(Exchange.set("k", value), Exchange.get("k", value)));
    assertThat(client.call("STRLEN", "k")).isEqualTo(":" + value.length() + "\r\n");
  }

  @ParameterizedTest
  @EnumSource
  void checksEveryValueOfABundle(Bundle.Kind kind) {
    try (LoadGenerator generator =
        connect(new Bundle(kind, 20, new Keys("k", 5, 0, 3), Shape.pipelined(2, 4)))) {
      assertThat(generator.runFor(BRIEFLY)).isPositive();
      client.call("SET", "k:4", "bad");
      assertThatIllegalStateException().isThrownBy(() -> generator.runFor(BRIEFLY));
    }
  }

  @Test
  void talliesTheIncrementsOfAMix() {
    Mix mix = new Mix(new Keys("k", 1, 0, 3), Shape.pipelined(3, 8), 60, 31, 30, 2);
    try (LoadGenerator generator = connect(mix)) {
      generator.runFor(BRIEFLY);
      assertThat(generator.increments()).isPositive();
      assertThat(client.call("GET", mix.counters().get(0)))
          .isEqualTo(RawClient.bulk(Long.toString(generator.increments())));
    }
  }

  @Test
  void checksWhatSubscribersGet() {
    try (LoadGenerator generator = connect(new Broadcast(3, Shape.pipelined(2, 4)))) {
      assertThat(generator.runFor(BRIEFLY)).isPositive();
      String channel = client.call("PUBSUB", "CHANNELS").lines().toList().get(2);
      client.call("PUBLISH", channel, "stray");
      assertThatIllegalStateException()
          .isThrownBy(() -> generator.runFor(BRIEFLY))
          .withMessageContaining("stray");
    }
  }

  @Test
  void anOpenLoopCountsAStallForEveryRequestThatWasDue() {
    client.call("SET", "k", "v");
    OpenLoop.Flow flow = new OpenLoop.Flow(redis.port(), 2, List.of(Exchange.get("k", "v")), 1000);
    try (OpenLoop load = new OpenLoop(List.of(flow))) {
      client.call("CLIENT", "PAUSE", "100");
      assertThat(load.runFor(BRIEFLY).get(0).getTotalCount()).isEqualTo(20);
    }
  }

  private LoadGenerator connect(Work work) {
    LoadGenerator.sendOnce(redis.port(), 8, work.fill());
    return work.connect(Endpoint.plain(redis.port()), work.script());
  }
}
