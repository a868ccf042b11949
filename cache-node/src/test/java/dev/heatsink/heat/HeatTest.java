package dev.heatsink.heat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.command.CommandTable;
import dev.heatsink.command.Spec;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.Copy;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.copy.Reader;
import dev.heatsink.core.copy.Staleness;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.heat.HotKey.Treatment;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeatTest {
  private static final int READS_PER_MILLI = 150;
  private static final int REPLY_BYTES = 10;
  private static final int STAR = -1;

  private long millis = Duration.ofDays(1).toMillis();
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop(), () -> millis * 1_000_000);
  private final Link link = new Link(loop, channel, Duration.ofDays(1));
  private final CopyBudget budget = new CopyBudget(loop, 64 << 20);
  private final Copies copies =
      new Copies(
          loop,
          link,
          Copies.Tracking.KEYS,
          new Copies.Policy(budget, new Staleness(Map.of()), new CopyPause()));
  private final Reader reader = copies.newReader();
  private final Map<Integer, Copy> filled = new HashMap<>();
  private final Heat heat = new Heat(loop, new Warmth(loop), budget, (_, _) -> null);
  private final CommandTable commands = new CommandTable();
  private final Spec get = commands.find(command(0));
  private final Random random = new Random(1);

  @AfterEach
  void closeLink() {
    link.close("the test is over");
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 1050, 1090})
  void aLoneReaderAmidColdTrafficIsPinnedByItsFirstHits(int coldMillis) {
    run(coldMillis, () -> {});
    run(20, this::readStarTwice);
    assertThat(hot()).as("below the floor").isEmpty();

    run(15, this::readStarTwice);
    assertThat(hot())
        .singleElement()
        .matches(hot -> hot.key().equals(key(STAR)) && hot.treatment() == Treatment.PINNED)
        .matches(hot -> hot.readsPerSecond() >= 50);
  }

  @Test
  void aKeyInEveryLargeMgetIsFoundAtItsRateThoughKeysAreSampled() {
    CommandParser parser = new CommandParser();
    for (int i = 1; i <= 2000; i++) {
      List<String> words = new ArrayList<>(List.of("MGET", "key:" + STAR));
      random.ints(99, 0, 100_000).forEach(key -> words.add("key:" + key));
      byte[] frame = Resp.command(words);
      parser.parse(frame, 0, frame.length);
      Spec mget = commands.find(parser.command());
      Caller caller = new Caller("default", "", "::1");
      heat.record(parser.command(), mget, 100_000, heat.weigh(100_000), caller, 0);
      millis++;
      loop.tick();
      if (i % 100 == 0) {
        heat.refresh();
      }
    }
    assertThat(hot().getFirst().key()).isEqualTo(key(STAR));
    assertThat(hot().getFirst().readsPerSecond()).isBetween(500.0, 1600.0);
  }

  @Test
  void aShortSurgeIsForgotten() {
    run(1000, () -> {});
    run(35, this::readStarTwice);
    assertThat(hot()).hasSize(1);
    run(1300, () -> {});
    assertThat(hot()).isEmpty();
    assertThat(budget.isPinned(key(STAR))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 300, 1000, 5000})
  void uniformHitsMakeNoKeyHot(int keys) {
    for (int i = 0; i < 1500; i++) {
      random.ints(READS_PER_MILLI, 0, keys).forEach(key -> answer(hit(key)));
      tick();
      if (i % 10 == 0) {
        assertThat(hot()).isEmpty();
      }
    }
  }

  @Test
  void uniformHitsThatAwaitTheirRepliesMakeNoKeyHot() {
    IntStream.range(0, 10_000).forEach(i -> hit(i % 100));
    assertThat(hot()).isEmpty();
  }

  /** Lets time pass amid cold reads, with something more in each millisecond. */
  private void run(int duration, Runnable more) {
    for (int i = 0; i < duration; i++) {
      random.ints(READS_PER_MILLI, 0, 100_000).forEach(this::answer);
      more.run();
      tick();
    }
  }

  private void tick() {
    millis++;
    loop.tick();
    if (millis % Heat.PERIOD.toMillis() == 0) {
      heat.refresh();
    }
  }

  private void readStarTwice() {
    answer(hit(STAR));
    answer(hit(STAR));
  }

  private int hit(int key) {
    filled
        .computeIfAbsent(key, _ -> copies.fill(key(key), get.kind(), null, reader))
        .take(reader, link.enqueued(), 1);
    return key;
  }

  private void answer(int key) {
    int weight = heat.weigh(REPLY_BYTES);
    if (weight > 0) {
      heat.record(command(key), get, REPLY_BYTES, weight, new Caller("default", "", "::1"), 0);
    }
  }

  private List<HotKey> hot() {
    return HotKey.merge(List.of(heat.busiestKeys()));
  }

  private static Command command(int key) {
    byte[] frame = Resp.command("GET", "key:" + key);
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    return parser.command();
  }

  private static Key key(int number) {
    return Key.of(("key:" + number).getBytes(US_ASCII));
  }
}
