package dev.heatsink.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.copy.CopyPause;
import dev.heatsink.core.copy.Staleness;
import dev.heatsink.core.link.Counters;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.SharedLink;
import dev.heatsink.session.ModelClient.Answer;
import dev.heatsink.session.ModelOrigin.State;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Several connections pipeline reads and writes of a few counters while others write straight to
 * the origin. A seed decides when each command runs, each reply arrives and a client falls behind,
 * so every race between them comes up, and the replies are judged against the origin's history.
 */
class SequencerTest {
  private static final int SEEDS = 150;
  private static final Duration BOUND = Duration.ofMillis(4);

  @Test
  void everyReplyIsOneThatTheOriginCouldHaveGivenInOrder() {
    Counters total = new Counters();
    for (int seed = 0; seed < SEEDS; seed++) {
      Run run = new Run(seed, Duration.ZERO, true);
      run.clients.forEach(run::checkExact);
      total.hits += run.loop.counters().hits;
      total.resends += run.loop.counters().resends;
      total.combinedWrites += run.loop.counters().combinedWrites;
    }
    assertThat(List.of(total.hits, total.resends, total.combinedWrites)).allMatch(n -> n > 1000);
  }

  @Test
  void staleRepliesKeepTheBoundAndNeverGoBack() {
    int stale = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Run run = new Run(seed, BOUND, true);
      stale += run.clients.stream().mapToInt(run::checkBounded).sum();
    }
    assertThat(stale).as("replies that were outdated on arrival").isGreaterThan(1000);
  }

  @Test
  void theChecksNoticeAnOriginThatAnnouncesNothing() {
    Run exact = new Run(0, Duration.ZERO, false);
    assertThatThrownBy(() -> exact.clients.forEach(exact::checkExact))
        .isInstanceOf(AssertionError.class);
    Run stale = new Run(0, BOUND, false);
    assertThatThrownBy(() -> stale.clients.forEach(stale::checkBounded))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void aRequestThatFindsNoMemoryEndsTheLinkRatherThanShiftItsReplies() {
    EmbeddedChannel channel = new EmbeddedChannel();
    channel.config().setAllocator(new Exhausted());
    Loop loop = new Loop(channel.eventLoop());
    SharedLink shared = share(loop, channel, new CopyBudget(loop, 1 << 20), Duration.ZERO);
    ModelClient client =
        new ModelClient(
            loop, shared, new Warmth(loop), new ModelOrigin(channel, loop::now), () -> false);

    assertThatThrownBy(() -> client.send(List.of(List.of("GET", "0"))))
        .isInstanceOf(OutOfMemoryError.class);

    assertThat(shared.link().isOpen()).isFalse();
  }

  private static SharedLink share(
      Loop loop, EmbeddedChannel channel, CopyBudget budget, Duration bound) {
    return SharedLink.of(
        loop,
        new Link(loop, channel, Duration.ofDays(1)),
        Copies.Tracking.KEYS,
        new Copies.Policy(budget, new Staleness(Map.of("", bound)), new CopyPause()));
  }

  private static final class Exhausted extends PooledByteBufAllocator {
    @Override
    public ByteBuf ioBuffer(int bytes) {
      throw new OutOfMemoryError("no room");
    }
  }

  private static final class Run {
    private long now = Duration.ofDays(1).toNanos();
    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final Loop loop = new Loop(channel.eventLoop(), () -> now);
    private final ModelOrigin origin = new ModelOrigin(channel, () -> now);
    private final int seed;
    private final Random random;
    private final int readsPerWrite;
    private final List<ModelClient> clients;
    private long directWrites;

    Run(int seed, Duration bound, boolean announces) {
      this.seed = seed;
      random = new Random(seed);
      readsPerWrite = List.of(100, 1, 5, 20).get(seed % 4);
      origin.announces = announces;
      CopyBudget budget = new CopyBudget(loop, seed % 5 == 4 ? 2500 : 1 << 20);
      SharedLink link = share(loop, channel, budget, bound);
      Warmth warmth = new Warmth(loop);
      BooleanSupplier fallsBehind = () -> seed % 3 == 2 && random.nextInt(10) == 0;
      clients =
          Stream.generate(() -> new ModelClient(loop, link, warmth, origin, fallsBehind))
              .limit(3)
              .toList();
      IntStream.range(0, 2000).forEach(_ -> takeRandomStep());
      for (int i = 0; i < 10_000 && clients.stream().anyMatch(c -> c.unanswered() > 0); i++) {
        channel.runPendingTasks();
        origin.runOne();
        origin.deliver(100);
      }
      assertThat(clients).as("seed %d", seed).allMatch(client -> client.unanswered() == 0);
    }

    private void takeRandomStep() {
      now += random.nextInt(1000) == 0 ? 700_000_000 : 1 + random.nextInt(100_000);
      int choice = random.nextInt(100);
      ModelClient client = clients.get(random.nextInt(clients.size()));
      if (choice < 25 && client.unanswered() < 12) {
        client.send(
            Stream.generate(this::commands).limit(1 + random.nextInt(6)).flatMap(s -> s).toList());
      } else if (choice < 45) {
        channel.runPendingTasks();
      } else if (choice < 72) {
        IntStream.range(0, 1 + random.nextInt(6)).forEach(_ -> origin.runOne());
      } else if (choice < 98) {
        origin.deliver(1 + random.nextInt(8));
      } else {
        origin.add(key(), 1);
        directWrites++;
      }
    }

    private Stream<List<String>> commands() {
      if (random.nextInt(readsPerWrite + 1) == 0) {
        List<String> write =
            random.nextInt(5) == 0 ? List.of("EVAL", key()) : List.of("INCR", key());
        return Stream.generate(() -> write).limit(1 + random.nextInt(3));
      }
      return Stream.of(
          switch (random.nextInt(8)) {
            case 0 -> List.of("MGET", key(), key(), key());
            case 1 -> List.of("GETRANGE", key(), "0", Integer.toString(20 + random.nextInt(9)));
            default -> List.of("GET", key());
          });
    }

    private String key() {
      return Integer.toString(random.nextInt(ModelOrigin.KEYS));
    }

    /** Gives each request the earliest moment that fits; if that fails, no later one would do. */
    void checkExact(ModelClient client) {
      int step = 0;
      Answer last = null;
      for (Answer answer : client.answers) {
        if (answer.request().writes()) {
          int wrote = stepReaching(answer);
          boolean sameBatch =
              wrote == step
                  && last.request().writes()
                  && last.values().getFirst() < answer.values().getFirst();
          assertThat(wrote > answer.request().step() && (wrote > step || sameBatch))
              .as("seed %d: %s comes after %s", seed, answer, last)
              .isTrue();
          step = wrote;
        } else {
          step = Math.max(step, answer.request().step());
          while (step <= answer.step() && !shows(origin.history.get(step), answer)) {
            step++;
          }
          assertThat(step).as("seed %d: %s", seed, answer).isLessThanOrEqualTo(answer.step());
        }
        last = answer;
      }
      checkEveryWriteCountedOnce();
    }

    /** Returns how many values were already outdated when their request arrived. */
    int checkBounded(ModelClient client) {
      int outdated = 0;
      long[] seen = new long[ModelOrigin.KEYS];
      for (Answer answer : client.answers) {
        State oldest = stateAt(answer.request().time() - BOUND.toNanos());
        for (int i = 0; i < answer.values().size(); i++) {
          int key = answer.request().keys().get(i);
          long value = answer.values().get(i);
          assertThat(value)
              .as("seed %d: %s", seed, answer)
              .isGreaterThanOrEqualTo(Math.max(seen[key], oldest.values()[key]));
          seen[key] = value;
          outdated += value < origin.history.get(answer.request().step()).values()[key] ? 1 : 0;
        }
      }
      return outdated;
    }

    private void checkEveryWriteCountedOnce() {
      List<String> writes =
          clients.stream()
              .flatMap(client -> client.answers.stream())
              .filter(answer -> answer.request().writes())
              .map(answer -> answer.request().keys() + "=" + answer.values())
              .toList();
      assertThat(writes).as("seed %d", seed).doesNotHaveDuplicates();
      assertThat(LongStream.of(origin.history.get(origin.step()).values()).sum())
          .as("seed %d: the increments that ran", seed)
          .isEqualTo(writes.size() + directWrites);
    }

    private int stepReaching(Answer write) {
      int key = write.request().keys().getFirst();
      return IntStream.rangeClosed(0, write.step())
          .filter(step -> origin.history.get(step).values()[key] >= write.values().getFirst())
          .findFirst()
          .orElseThrow();
    }

    private State stateAt(long time) {
      return origin.history.stream()
          .filter(s -> s.time() <= time)
          .reduce((_, b) -> b)
          .orElseThrow();
    }

    private static boolean shows(State state, Answer read) {
      return read.request().keys().stream()
          .map(k -> state.values()[k])
          .toList()
          .equals(read.values());
    }
  }
}
