package dev.heatsink.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteadinessTest {
  private static final Address A = new Address("a", 1);
  private static final Address B = new Address("b", 1);
  private static final Address C = new Address("c", 1);

  private final Steadiness steadiness = new Steadiness();

  @Test
  void aFailoverStopsAddsForLongerThanALease() {
    assertThat(steadiness.holds(List.of(A, B), 0, 0)).isTrue();

    assertThat(steadiness.holds(List.of(A, C), 0, 10)).isFalse();
    assertThat(steadiness.holds(List.of(C, A), 0, 10 + SaltKeeper.LEASE_NANOS)).isFalse();
    assertThat(steadiness.holds(List.of(C, A), 0, 10 + Watch.TRUST_NANOS)).isTrue();
  }

  @Test
  void soDoesALostLinkToAnAddressThatStays() {
    assertThat(steadiness.holds(List.of(A), 0, 0)).isTrue();

    assertThat(steadiness.holds(List.of(A), 1, 10)).isFalse();
    assertThat(steadiness.holds(List.of(A), 1, 10 + SaltKeeper.LEASE_NANOS)).isFalse();
    assertThat(steadiness.holds(List.of(A), 1, 10 + Watch.TRUST_NANOS)).isTrue();
  }

  @Test
  void aNewPrimaryOrAMovedSlotStopsNothing() {
    steadiness.holds(List.of(A, B), 0, 0);

    assertThat(steadiness.holds(List.of(B, C, A), 0, 10)).isTrue();
  }
}
