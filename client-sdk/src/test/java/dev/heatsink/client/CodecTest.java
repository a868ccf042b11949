package dev.heatsink.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CodecTest {
  record Event(String name, Instant at, Event cause) {}

  record Basket(List<String> items) {}

  record Schedule(Instant[] times) {}

  @Test
  void jsonKeepsTimesAndIgnoresWhatANewerVersionAdded() {
    Codec<Event> codec = Codec.json(Event.class);
    Event event = new Event("sale", Instant.ofEpochSecond(1, 2), null);
    assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
    assertThat(codec.decode("{\"name\":\"a\",\"new\":1}".getBytes(UTF_8)).name()).isEqualTo("a");
  }

  @Test
  void onlyWhatCannotChangeIsShared() {
    assertThat(Codec.json(Event.class).isImmutable()).isTrue();
    assertThat(Codec.json(Basket.class).isImmutable()).isFalse();
    assertThat(Codec.json(Schedule.class).isImmutable()).isFalse();
    assertThat(Codec.json(Basket.class).immutable().isImmutable()).isTrue();
  }
}
