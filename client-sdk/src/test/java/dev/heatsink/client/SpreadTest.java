package dev.heatsink.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Address;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpreadTest {
  private final Random random = new Random(1);

  @Test
  void newInstancesFavourTheIdleNode() {
    assertThat(ofAThousandOnBusy(850, 50, null)).isBetween(70L, 130L);
  }

  @Test
  void instancesStayWhileLoadsAreCloseAndLeaveABusyNodeAFewAtATime() {
    assertThat(ofAThousandOnBusy(550, 500, "busy")).isEqualTo(1000);
    assertThat(ofAThousandOnBusy(850, 50, "busy")).isBetween(920L, 985L);
    assertThat(ofAThousandOnBusy(850, 50, "idle")).isZero();
  }

  private long ofAThousandOnBusy(long busyLoad, long idleLoad, String current) {
    List<Ring.Member> servers = List.of(member("busy", busyLoad), member("idle", idleLoad));
    return IntStream.range(0, 1000)
        .filter(_ -> Spread.choose(servers, current, random).id().equals("busy"))
        .count();
  }

  private static Ring.Member member(String id, long load) {
    return new Ring.Member(id, id, new Address("127.0.0.1", 1), false, load);
  }
}
