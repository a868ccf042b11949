package dev.heatsink.steer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heatsink.steer.Order.Subject;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrdersTest {
  private static final long NOW = Duration.ofDays(1000).toMillis();

  @Test
  void theLaterOrderStandsWhateverTheClocksAndTheOrderOfMerging() {
    Orders first = Orders.NONE.with(pin("k", NOW, Order.NEVER), NOW);
    Orders second = first.with(pin("k", NOW - 5000, NOW + 10), NOW);
    Orders cleared = first.without(new Subject(false, "k"), NOW);

    assertThat(first.merge(second, NOW)).isEqualTo(second.merge(first, NOW)).isEqualTo(second);
    assertThat(second.merge(first, NOW + 10).standingAt(NOW + 10)).isEmpty();
    assertThat(first.merge(cleared, NOW - 5000).standingAt(NOW - 5000)).isEmpty();
    assertThat(cleared.merge(Orders.NONE, NOW + Duration.ofDays(2).toMillis()))
        .isEqualTo(Orders.NONE);
  }

  @Test
  void bothThoseThatStandAndThoseThatHaveEndedAreBounded() {
    Orders orders = Orders.NONE;
    for (int i = 0; i < 600; i++) {
      orders = orders.with(pin("k" + i, NOW, NOW + i + Orders.MOST_KEYS), NOW + i);
    }
    Orders full = orders;

    assertThat(full.bySubject()).hasSize(2 * Orders.MOST_KEYS);
    assertThatIllegalStateException()
        .isThrownBy(() -> full.with(pin("more", NOW, Order.NEVER), NOW + 599))
        .withMessageContaining("256 keys");
    assertThat(full.with(pin("k599", NOW, Order.NEVER), NOW + 599)).isNotEqualTo(full);
  }

  @Test
  void anyBytesSurviveTheOrigin() {
    Orders orders =
        Orders.NONE
            .with(pin("\0\"\\\r\n\377", NOW, NOW + 1), NOW)
            .with(Order.rollout("", Mode.BYPASS, "ann", null), NOW);
    assertThat(Orders.decode(orders.encode())).isEqualTo(orders);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[", "{}", "null", "[1]", "[null]", "[{}]"})
  void aDamagedTextHoldsNoOrders(String text) {
    assertThat(Orders.decode(text)).isEqualTo(Orders.NONE);
  }

  private static Order pin(String key, long setAt, long expiresAt) {
    return new Order(new Subject(false, key), null, true, "ann", setAt, expiresAt);
  }
}
