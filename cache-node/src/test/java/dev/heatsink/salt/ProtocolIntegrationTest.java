package dev.heatsink.salt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Nodes split, add, read and fold at once on a real Redis. A seed chooses whose command runs next,
 * and at every command whether its sender pauses or crashes, before it runs or after. The n-th add
 * is of 4ⁿ, so each digit of the total says how often one add was counted.
 */
class ProtocolIntegrationTest {
  private static final String KEY = "views";
  private static final int ADDS = 24;
  private static final int SEEDS = 150;

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private final RawClient redis = REDIS.connect();

  @ParameterizedTest
  @EnumSource
  void everyAcknowledgedAddIsSeenExactlyOnce(Kind kind) {
    List<Run> runs =
        LongStream.range(0, SEEDS).mapToObj(seed -> new Run(kind, seed, true).play()).toList();

    assertThat(runs.stream().mapToInt(run -> run.salted).sum()).isGreaterThan(3 * SEEDS);
    assertThat(runs.stream().mapToInt(run -> run.crashes).sum()).isGreaterThan(3 * SEEDS);
    assertThat(runs.stream().mapToInt(run -> run.reads).sum()).isGreaterThan(3 * SEEDS);
  }

  @Test
  void theModelCatchesASettleWithoutItsGuard() {
    // With some seeds such a settle damages the record first, which is another failure.
    boolean miscounts =
        LongStream.range(0, SEEDS)
            .mapToObj(seed -> catchThrowable(() -> new Run(Kind.STRING, seed, false).play()))
            .anyMatch(failure ->
                failure instanceof AssertionError && failure.toString().contains("times add"));

    assertThat(miscounts).isTrue();
  }

  @Test
  void aFieldThatTakesNoAddsDoesNotHoldUpTheOthers() {
    redis.call("HELLO", "3");
    redis.call("FLUSHALL");
    redis.call("HSET", KEY, "b", "text");
    Protocol protocol =
        new Protocol((_, command) -> CompletableFuture.completedFuture(execute(command)));
    Salt salt = new Salt(KEY, Kind.HASH, "g", List.of(1, 2), false);
    protocol.create(salt).thenCompose(_ -> protocol.open(salt, -1)).join();
    protocol.add(salt, 0, Map.of("a", 1L, "b", 2L, "c", 3L)).join();

    assertThat(protocol.fold(KEY).join()).isTrue();

    assertThat(redis.call("HMGET", KEY, "a", "b", "c"))
        .isEqualTo(RawClient.encode(List.of("1", "text", "3")));
    assertThat(redis.call("DBSIZE")).isEqualTo(":1\r\n");
  }

  private Reply execute(byte[] command) {
    redis.sendRaw(new String(command, ISO_8859_1));
    return Reply.of(redis.read().getBytes(ISO_8859_1));
  }

  private final class Run implements Store {
    private record Step(int dueAt, Runnable action) {}

    private final Kind kind;
    private final long seed;
    private final boolean guarded;
    private final Random random;
    private final Protocol protocol = new Protocol(this);
    private final List<Step> steps = new ArrayList<>();
    private final List<Salt> known = new ArrayList<>();
    private final List<CompletableFuture<?>> checks = new ArrayList<>();
    private final BitSet acknowledged = new BitSet();
    private boolean faulty = true;
    private int time;
    private int adds;
    private int splits;
    int salted;
    int crashes;
    int reads;

    Run(Kind kind, long seed, boolean guarded) {
      this.kind = kind;
      this.seed = seed;
      this.guarded = guarded;
      random = new Random(seed);
    }

    Run play() {
      redis.call("HELLO", "3");
      redis.call("FLUSHALL");
      redis.call(kind.add(KEY, "f", "0").toArray(String[]::new));
      split();
      while (adds < ADDS) {
        begin();
        for (int i = random.nextInt(24); i > 0; i--) {
          step();
        }
      }
      finishSteps();
      faulty = false;
      CompletableFuture<?> rolledBack = protocol.foldAll().thenCompose(_ -> judge(acknowledged));
      finishSteps();
      assertThat(rolledBack).isDone();
      checks.add(rolledBack);
      checks.stream().filter(CompletableFuture::isCompletedExceptionally).forEach(this::rethrow);
      String lasting =
          "local n = 0 for _, k in ipairs(redis.call('keys', 'heatsink:*')) do"
              + " if redis.call('pttl', k) < 0 then n = n + 1 end end return n";
      assertThat(redis.call("EVAL", lasting, "0"))
          .as("keys left by seed %d", seed)
          .isEqualTo(":0\r\n");
      return this;
    }

    private void begin() {
      switch (random.nextInt(16)) {
        case 0 -> checks.add(protocol.fold(KEY));
        case 1 ->
            known.stream()
                .skip(random.nextInt(1 + known.size()))
                .findFirst()
                .ifPresent(protocol::fold);
        case 2, 3, 4 -> split();
        case 5, 6, 7, 8, 9 -> read();
        default -> add(adds++);
      }
    }

    private void split() {
      Salt salt = new Salt(KEY, kind, "g" + splits++, List.of(1, 2), false);
      protocol
          .create(salt)
          .thenRun(() -> known.add(salt))
          .thenCompose(_ -> protocol.open(salt, -1));
    }

    private void add(int index) {
      long amount = 1L << (2 * index);
      CompletableFuture<Boolean> taken =
          known.isEmpty()
              ? CompletableFuture.completedFuture(false)
              : protocol.add(
                  known.getLast(),
                  random.nextInt(2),
                  Map.of(kind == Kind.STRING ? "" : "f", amount));
      checks.add(
          taken
              .thenCompose(inSubKey -> {
                salted += inSubKey ? 1 : 0;
                return inSubKey
                    ? CompletableFuture.completedFuture(null)
                    : run(kind.add(KEY, "f", "" + amount));
              })
              .thenRun(() -> acknowledged.set(index)));
    }

    private void read() {
      BitSet before = (BitSet) acknowledged.clone();
      checks.add(protocol.settle(KEY).thenCompose(_ -> judge(before)));
    }

    private CompletableFuture<Void> judge(BitSet required) {
      return run(kind.add(KEY, "f", "0"))
          .thenAccept(reply -> {
            reads++;
            long total = (long) Double.parseDouble(reply.text());
            for (int add = 0; add <= ADDS; add++) {
              assertThat((total >> (2 * add)) & 3)
                  .as("times add %d is in the total, by seed %d", add, seed)
                  .isBetween(required.get(add) ? 1L : 0L, add < adds ? 1L : 0L);
            }
          });
    }

    @Override
    public CompletableFuture<Reply> ask(int slot, byte[] command) {
      CompletableFuture<Reply> answer = new CompletableFuture<>();
      later(() -> {
        Reply reply = execute(command);
        later(() -> answer.complete(reply));
      });
      return answer;
    }

    @Override
    public CompletableFuture<Boolean> runIf(Guard guard, List<List<String>> commands) {
      boolean skipped = !guarded && guard.field().equals(Ledger.VERSION);
      return Store.super.runIf(skipped ? new Guard(guard.key(), "none", "") : guard, commands);
    }

    private void later(Runnable action) {
      int luck = faulty ? random.nextInt(100) : 99;
      if (luck == 0) {
        crashes++;
      } else {
        steps.add(new Step(luck < 3 ? time + random.nextInt(200) : time, action));
      }
    }

    private void step() {
      time++;
      List<Step> due = steps.stream().filter(step -> step.dueAt <= time).toList();
      if (!due.isEmpty()) {
        Step next = due.get(random.nextInt(due.size()));
        steps.remove(next);
        next.action.run();
      }
    }

    private void finishSteps() {
      while (!steps.isEmpty()) {
        step();
      }
    }

    private void rethrow(CompletableFuture<?> failed) {
      Throwable cause = failed.handle((_, failure) -> failure.getCause()).join();
      throw new AssertionError(cause.getMessage(), cause);
    }
  }
}
