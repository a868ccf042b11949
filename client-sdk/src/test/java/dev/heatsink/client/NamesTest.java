package dev.heatsink.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.route.HashSlot;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @Test
  void aLeaseSharesItsKeysSlotAndPrefix() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder key = new StringBuilder();
      random.ints(random.nextInt(10), 0, 8).forEach(at -> key.append("{}ab:01\u00e9".charAt(at)));
      String lease = LeaseKey.of(key.toString());
      assertThat(lease).startsWith(key + LeaseKey.MARK);
      assertThat(HashSlot.of(lease)).isEqualTo(HashSlot.of(key.toString()));
    }
  }

  @Test
  void brokenUnicodeNamesNoKey() {
    assertThatIllegalArgumentException().isThrownBy(() -> Wire.of("a\ud800"));
  }

  @Test
  void aUriNamesSeedsAUserAndADatabase() {
    assertThat(Seeds.parse("heatsinks://ann:a+b%2Fc@d@one,[::1]:7/2"))
        .isEqualTo(
            new Seeds(
                List.of(new Address("one", 6380), new Address("::1", 7)),
                true,
                List.of("ann", "a+b/c@d"),
                2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:secret@host",
        "heatsink://:secret@",
        "heatsink://:secret@host:70000",
        "heatsink://:secret@host,",
        "heatsink://:secret%@host",
        "heatsink://:secret@host?timeout=1"
      })
  void aMalformedUriIsRefusedWithoutItsPassword(String uri) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Heatsink.builder(uri))
        .withMessageNotContaining("secret");
  }
}
