package dev.heatsink.core.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Shape;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopyBudgetTest {
  private static final int BUDGET = 100_000;
  private static final int QUOTA = 20_000;
  private static final int VALUE_BYTES = 5000;
  private static final ReadKind GET = new ReadKind("get", Shape.PLAIN, ReadKind.Fields.NONE);

  private long now = Duration.ofDays(1).toNanos();
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop(), () -> now);
  private final Link link = new Link(loop, channel, Duration.ofDays(1));
  private final CopyBudget budget =
      new CopyBudget(
          loop, BUDGET, new Quotas(Prefixes.ofText(Map.of("key:-", new Quota(QUOTA))), Map.of()));
  private final Copies copies =
      new Copies(
          loop,
          link,
          Copies.Tracking.KEYS,
          new Copies.Policy(budget, new Staleness(Map.of()), new CopyPause()));

  @Test
  void aPinOutlivesAFloodThatEvictsTheRest() {
    fill(0);
    budget.pin(Set.of(key(0)));
    for (int i = 1; i < 1000; i++) {
      fill(i);
      for (int use = 0; use < 100; use++) {
        Copy copy = copies.find(key(i), GET, null);
        if (copy != null) {
          copy.take(copies.newReader(), link.answered(), 1);
        }
      }
      budget.collectHits((_, _) -> {});
      assertThat(budget.usedBytes()).isLessThanOrEqualTo(BUDGET);
    }
    assertThat(budget.isPinned(key(0))).isTrue();
    assertThat(heldOf(1000)).isBetween(2L, (long) BUDGET / VALUE_BYTES);
  }

  @Test
  void pinsCannotBreakTheBudget() {
    budget.pin(IntStream.range(0, 100).mapToObj(CopyBudgetTest::key).collect(Collectors.toSet()));
    IntStream.range(0, 100).forEach(this::fill);
    assertThat(heldOf(100)).isBetween(2L, (long) BUDGET / VALUE_BYTES);
  }

  @Test
  void anEvictedCopyServesNoLaterPlace() {
    Copy copy = fill(0);
    now += Duration.ofSeconds(5).toNanos();
    loop.tick();
    budget.pin(Set.of());
    assertThat(budget.usedBytes()).isZero();
    assertThat(copy.mayReach(link.answered() + 1)).isFalse();
  }

  @Test
  void aLostLinkGivesItsMemoryBack() {
    budget.pin(Set.of(key(0)));
    IntStream.range(0, 5).forEach(this::fill);
    assertThat(budget.usedBytes()).isGreaterThan(5 * VALUE_BYTES);
    link.close("the test is over");
    assertThat(budget.usedBytes()).isZero();
  }

  @Test
  void hitsAreCollectedOnceAndOnlyWhenThereAreEnough() {
    Copy copy = fill(0);
    assertThat(collectAfter(copy, 15)).isEmpty();
    assertThat(collectAfter(copy, 25)).isEqualTo(Map.of(key(0), 40L));
    assertThat(collectAfter(copy, 0)).isEmpty();
    assertThat(collectAfter(copy, 16)).isEqualTo(Map.of(key(0), 16L));
  }

  @Test
  void aTenantKeepsToItsQuotaWithoutChurningAndAPinStillGetsIn() {
    fill(0);
    IntStream.rangeClosed(1, 4).forEach(i -> fill(-i));
    assertThat(copies.knows(key(-1))).as("the oldest").isFalse();
    assertThat(copies.fill(key(-5), GET, null, copies.newReader())).isNull();

    budget.overridePins(Map.of(key(-6), true));
    fill(-6);
    assertThat(budget.isPinned(key(-6))).isTrue();
    assertThat(IntStream.range(-6, 1).filter(i -> copies.knows(key(i))))
        .containsExactly(-6, -4, -3, 0);

    budget.evictIf(_ -> true);
    now += Duration.ofSeconds(1).toNanos();
    loop.tick();
    IntStream.rangeClosed(1, 3).forEach(i -> fill(-i));
    assertThat(budget.usedBytes()).isBetween(3L * VALUE_BYTES, (long) QUOTA);
  }

  private Map<Key, Long> collectAfter(Copy copy, int hits) {
    IntStream.range(0, hits).forEach(_ -> copy.take(copies.newReader(), link.answered(), 1));
    Map<Key, Long> collected = new HashMap<>();
    budget.collectHits((key, count) -> collected.merge(key, count, Long::sum));
    return collected;
  }

  private long heldOf(int keys) {
    return IntStream.range(0, keys).filter(i -> copies.knows(key(i))).count();
  }

  private Copy fill(int key) {
    Copy copy = copies.fill(key(key), GET, null, copies.newReader());
    channel.runPendingTasks();
    channel.releaseOutbound();
    String replies = "+OK\r\n:-1\r\n$" + VALUE_BYTES + "\r\n" + "x".repeat(VALUE_BYTES) + "\r\n";
    channel.writeInbound(Unpooled.copiedBuffer(replies, US_ASCII));
    return copy;
  }

  private static Key key(int number) {
    return Key.of(("key:" + number).getBytes(US_ASCII));
  }
}
