package dev.heatsink.core.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Key;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntriesTest {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop());
  private final Link link = new Link(loop, channel, Duration.ofDays(1));
  private final Copies owner =
      new Copies(
          loop,
          link,
          Copies.Tracking.KEYS,
          new Copies.Policy(new CopyBudget(loop, 1), new Staleness(Map.of()), new CopyPause()));
  private final Entries entries = new Entries();

  @AfterEach
  void closeLink() {
    link.close("the test is over");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 30, 2000})
  void agreesWithAMapThroughAdditionsAndRemovals(int keys) {
    Map<Key, Entry> expected = new HashMap<>();
    Random random = new Random(keys);
    for (int step = 0; step < 50_000; step++) {
      Key key = key(random.nextInt(keys));
      Entry held = expected.remove(key);
      assertThat(entries.get(key)).isSameAs(held);
      if (held == null) {
        entries.add(expected.computeIfAbsent(key, this::entry));
      } else {
        entries.remove(held);
      }
    }
    assertThat(entries.toList()).containsExactlyInAnyOrderElementsOf(expected.values());
  }

  @Test
  void removingAnEntryAgainSparesItsSuccessor() {
    Entry first = entry(key(0));
    Entry second = entry(key(0));
    entries.add(first);
    entries.remove(first);
    entries.add(second);
    entries.remove(first);
    assertThat(entries.get(key(0))).isSameAs(second);
  }

  private Entry entry(Key key) {
    return new Entry(owner, key, 0, List.of(), loop.now());
  }

  private static Key key(int number) {
    return Key.of(("key:" + number).getBytes(US_ASCII));
  }
}
