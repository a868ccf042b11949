package dev.heatsink.core.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.cluster.SlotHash;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HashSlotTest {
  @Test
  void agreesWithLettuceOnKeysFullOfBraces() {
    byte[] alphabet = {'{', '}', 'a', 'b', 0, (byte) 0xff};
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      byte[] key = new byte[random.nextInt(10)];
      for (int at = 0; at < key.length; at++) {
        key[at] = alphabet[random.nextInt(alphabet.length)];
      }
      assertThat(HashSlot.of(key)).isEqualTo(SlotHash.getSlot(key));
    }
  }
}
