package dev.heatsink.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NearCacheTest {
  private static final long MILLISECOND = 1_000_000;

  /** About to wrap around, as the JVM's clock may be. */
  private long now = Long.MAX_VALUE - 100 * MILLISECOND;

  private final List<String> refreshed = new ArrayList<>();
  private final NearCache near = new NearCache(2000, () -> now++);
  private NearView<String> view = viewWith(Duration.ofMillis(400));

  @Test
  void anEntryDatesFromWhenItsReadWasSentAndIsRefreshedOnceWhenHalfSpent() {
    heat("k");
    long sent = now++;
    now += 100 * MILLISECOND;
    reply("v", "link", sent);
    assertThat(read()).isEqualTo("v");
    assertThat(refreshed).isEmpty();

    now = sent + 200 * MILLISECOND;
    assertThat(List.of(read(), read())).containsOnly("v");
    assertThat(refreshed).containsExactly("k");
    now = sent + 400 * MILLISECOND;
    assertThat(read()).isNull();
  }

  @Test
  void noEntryOutlivesASecond() {
    view = viewWith(Duration.ofDays(1_000_000));
    heat("k");
    reply("v", "link", now++);
    assertThat(read()).isEqualTo("v");
    now += 1000 * MILLISECOND;
    assertThat(read()).isNull();
  }

  @Test
  void aReadThatAWriteOvertookIsNotKept() {
    heat("k");
    long sent = now++;
    near.forget("k");
    reply("old", "link", sent);
    assertThat(read()).isNull();
    reply("old", "other link", sent);
    assertThat(read()).isNull();
    reply("new", "link", now++);
    assertThat(read()).isEqualTo("new");
  }

  @Test
  void overlappingReadsAreOrderedOnlyByOneConnection() {
    heat("k");
    long first = now++;
    long second = now++;
    long third = now++;
    reply("1", "link", first);
    reply("2", "link", second);
    assertThat(read()).isEqualTo("2");
    reply("1 or 3", "other link", third);
    assertThat(read()).isNull();
  }

  @Test
  void onlyKeysThatAreReadOftenAreKeptAndOnlyWithinTheBound() {
    IntStream.range(0, 100_000).forEach(i -> near.onRead(view, "cold" + i, "cold" + i));
    assertThat(near.bytes()).isZero();

    heat("k");
    reply("x".repeat(2000), "link", now++);
    assertThat(read()).isNull();
    IntStream.range(0, 100).forEach(i -> heat("hot" + i));
    assertThat(near.bytes()).isBetween(1500L, 2000L);

    now += 1001 * MILLISECOND;
    near.sweep();
    assertThat(near.bytes()).isZero();
    assertThat(view.has("k")).isFalse();
  }

  @Test
  void keysThatAreAlwaysReadTogetherAllBecomeHot() {
    NearCache roomy = new NearCache(Long.MAX_VALUE, () -> now);
    List<String> keys = new Random(1).longs(500).mapToObj(Long::toHexString).toList();
    for (int period = 0; period < 4; period++) {
      for (int round = 0; round < NearCache.HOT_READS; round++) {
        keys.forEach(key -> roomy.onRead(view, key, key));
      }
      assertThat(period > 0 || !keys.stream().allMatch(view::has)).as("some collide").isTrue();
      roomy.sweep();
    }
    assertThat(keys).allMatch(view::has);
  }

  private NearView<String> viewWith(Duration bound) {
    return new NearView<>(bound, () -> now, refreshed::add);
  }

  private void heat(String key) {
    IntStream.range(0, NearCache.HOT_READS).forEach(_ -> near.onRead(view, key, key));
  }

  private void reply(String value, String link, long sentAt) {
    near.onReply(
        "k", new NearEntry.Reading(Value.encode(Codec.string(), value), false, link, sentAt));
  }

  private String read() {
    Snapshot<String> hit = view.peek("k", false);
    return hit == null ? null : hit.decode(Codec.string());
  }
}
