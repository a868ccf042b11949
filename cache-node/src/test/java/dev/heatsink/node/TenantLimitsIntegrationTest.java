package dev.heatsink.node;

import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.PONG;
import static dev.heatsink.node.Wire.QUEUED;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.eventually;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.inParallel;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.number;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.read;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.limit.Limits;
import dev.heatsink.limit.Tenant;
import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TenantLimitsIntegrationTest {
  private static final String REFUSED = "-ERR Heatsink";
  private static final int DEEP = 6000;

  @Test
  void aRateHoldsForTheWholeNodeAndWhatIsRefusedHasNotRun() {
    Limits limits = Limits.DEFAULT.withRate(Tenant.parse("t:"), 50);
    try (Rig rig = Rig.start(settings -> settings.threads(2).limits(limits))) {
      long start = System.nanoTime();
      List<String> replies =
          inParallel(4, () -> repeat(rig.connect(), 500, "INCR t:n")).stream()
              .flatMap(List::stream)
              .toList();
      double seconds = (System.nanoTime() - start) / 1e9;

      long ran = replies.stream().filter(reply -> reply.startsWith(":")).count();
      assertThat(ran).isBetween(50L, 51 + (long) (50 * seconds));
      assertThat(number(rig.askOrigin("GET t:n"))).isEqualTo(ran);
      assertThat(replies)
          .filteredOn(reply -> !reply.startsWith(":"))
          .containsOnly(
              REFUSED
                  + ": the prefix 't:' is over its limit of 50 requests a second on this node;"
                  + " nothing was run\r\n");
    }
  }

  @Test
  void aRefusalKeepsItsPlaceAndDoomsItsTransaction() {
    Limits limits = Limits.DEFAULT.withInFlight(Tenant.parse("t:"), 1);
    try (Rig rig = Rig.start(settings -> settings.limits(limits))) {
      RawClient client = rig.connect();
      RawClient holder = rig.connect();
      assertThat(repeat(client, 50, "GET t:k")).as("its own wait their turn").containsOnly(NIL);
      holder.send("BLPOP", "t:queue", "0");
      rig.awaitOriginInfo("blocked_clients", 1);

      List<String> replies =
          pipeline(
              client, "INCR n", "MGET n t:k", "MULTI", "INCR n", "SET t:k v", "EXEC", "INCR n");
      assertThat(replies.get(1)).startsWith(REFUSED).contains("1 requests in flight");
      assertThat(replies.get(5)).startsWith("-EXECABORT");
      assertThat(replies)
          .containsExactly(
              integer(1), replies.get(1), OK, QUEUED, replies.get(1), replies.get(5), integer(2));

      holder.close();
      eventually().until(() -> call(client, "GET t:k").equals(NIL));
    }
  }

  @Test
  void aUsersLimitsSpareOtherUsersAndPing() {
    Tenant ann = Tenant.parse("@ann");
    Limits limits = Limits.DEFAULT.withRate(ann, 100).withCopyMemory(ann, 0);
    try (Rig rig = Rig.start(settings -> settings.limits(limits))) {
      rig.onOrigin("ACL SETUSER ann on >pw ~* +@all");
      RawClient client = rig.connect();
      run(client, "AUTH ann pw");

      assertThat(repeat(client, 3000, "GET k")).anyMatch(reply -> reply.contains("user 'ann'"));
      assertThat(rig.metric(COPY_HITS)).isZero();
      assertThat(repeat(client, 300, "PING")).containsOnly(PONG);
      assertThat(repeat(rig.connect(), 3000, "GET k")).containsOnly(NIL);
      assertThat(rig.metric(COPY_HITS)).isPositive();
    }
  }

  @Test
  void noWayOfConnectingEscapesALimit() {
    Limits limits =
        Limits.DEFAULT.withRate(Tenant.parse("t:"), 1).withRate(Tenant.parse("@ann"), 1);
    try (Rig rig = Rig.start(settings -> settings.limits(limits))) {
      rig.onOrigin("ACL SETUSER ann on >pw ~* +@all");
      RawClient tunnel = rig.connect();
      run(tunnel, "CLIENT TRACKING ON");

      assertThat(Stream.generate(() -> call(rig.connect(), "GET t:k")).limit(20))
          .anyMatch(reply -> reply.contains("over its limit"));
      assertThat(
              Stream.generate(() -> pipeline(rig.connect(), "AUTH ann pw", "GET k").get(1))
                  .limit(20))
          .anyMatch(reply -> reply.contains("user 'ann'"));
      assertThat(repeat(tunnel, 20, "GET t:k")).anyMatch(reply -> reply.contains("over its limit"));
      eventually()
          .until(
              () -> repeat(tunnel, 20, "GET t:k"),
              _ -> rig.get("/api/tier").body().contains("a second: the prefix 't:' is over"));
    }
  }

  @Test
  void aStandingQueueIsRefusedUntilItIsGone() {
    Limits limits = Limits.DEFAULT.withOverloadDelay(Duration.ofMillis(20));
    try (Rig rig = Rig.start(settings -> settings.limits(limits))) {
      // The origin takes far longer over each of these than a client does.
      String slow = "BITOP NOT heavy:out heavy:in";
      rig.onOrigin("SETRANGE heavy:in 100000 x");
      RawClient light = rig.connect();
      List<RawClient> heavy = Stream.generate(rig::connect).limit(24).toList();
      heavy.forEach(client -> run(client, "PING"));
      String flood = frames(slow).repeat(DEEP);
      long before = rig.originInfo("cmdstat_bitop");

      heavy.forEach(client -> client.sendRaw(flood));
      assertThat(call(light, "GET light:k")).isEqualTo(NIL);
      Map<Boolean, Long> byRefusal =
          heavy.stream()
              .flatMap(client -> read(client, DEEP).stream())
              .collect(partitioningBy(reply -> reply.contains("is overloaded"), counting()));

      assertThat(byRefusal.get(true)).isPositive();
      assertThat(rig.originInfo("cmdstat_bitop") - before).isEqualTo(byRefusal.get(false));
      assertThat(repeat(heavy.get(0), 10, slow)).containsOnly(integer(100001));
    }
    assertThat(Limits.DEFAULT.overloadDelay()).as("bulk loads look the same").isZero();
  }
}
