package dev.heatsink.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
  private final Arrivals arrivals = new Arrivals();

  @Test
  void everyUnansweredByteKeepsItsTime() {
    Random random = new Random(1);
    TreeMap<Long, Long> timesByEnd = new TreeMap<>();
    long end = 0;
    long answered = 0;
    for (long now = 1; now < 20_000; now++) {
      end += random.nextInt(50);
      arrivals.add(answered, end, now);
      timesByEnd.putIfAbsent(end, now);
      if (end > answered) {
        long asked = random.nextLong(answered, end) + 1;
        assertThat(arrivals.timeOf(asked)).isEqualTo(timesByEnd.ceilingEntry(asked).getValue());
        answered = random.nextInt(20) > 0 ? answered : random.nextBoolean() ? asked : end;
      }
    }
  }

  @Test
  void pastItsLimitItMakesRequestsOlderAndNeverYounger() {
    for (long now = 1; now <= 5000; now++) {
      arrivals.add(0, now, now);
    }

    assertThat(arrivals.timeOf(1)).isEqualTo(1);
    assertThat(arrivals.timeOf(5000)).isEqualTo(1024);
  }
}
