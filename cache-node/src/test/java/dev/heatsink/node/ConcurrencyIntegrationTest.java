package dev.heatsink.node;

import static dev.heatsink.node.Wire.inParallel;
import static dev.heatsink.node.Wire.number;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Clients of two loops, and one of the origin, read and increment the same few counters at once.
 * Counters only grow, so a reply is too old exactly if anybody had seen a higher value before its
 * request was sent, or its own connection has since.
 */
class ConcurrencyIntegrationTest {
  private static final int KEYS = 4;
  private static final int PIPELINES = 250;

  @AutoClose private final Rig rig = Rig.start(settings -> settings.threads(2));
  private final AtomicLongArray highestSeen = new AtomicLongArray(KEYS);
  private final List<Queue<Long>> increments =
      Stream.<Queue<Long>>generate(ConcurrentLinkedQueue::new).limit(KEYS).toList();

  @ParameterizedTest(name = "one write in {0}")
  @ValueSource(ints = {4, 20, 200})
  void noReplyIsTooOldAndEveryIncrementCountsOnce(int requestsPerWrite) {
    IntStream.range(0, KEYS).forEach(key -> rig.onOrigin("SET " + key + " 0"));
    AtomicInteger clients = new AtomicInteger();

    inParallel(
        5,
        () -> {
          int seed = clients.getAndIncrement();
          RawClient client = seed == 0 ? rig.connectToOrigin() : rig.connect();
          Random random = new Random(seed);
          for (int i = 0; i < PIPELINES; i++) {
            check(client, pipeline(random, requestsPerWrite));
          }
          return null;
        });

    for (int key = 0; key < KEYS; key++) {
      long total = number(rig.askOrigin("GET " + key));
      assertThat(increments.get(key).stream().sorted().toList())
          .isEqualTo(LongStream.rangeClosed(1, total).boxed().toList());
    }
    assertThat(rig.metric(Front.COPY_HITS)).isPositive();
  }

  private static List<List<String>> pipeline(Random random, int requestsPerWrite) {
    List<List<String>> commands = new ArrayList<>();
    for (int i = random.nextInt(30); i >= 0; i--) {
      String key = "" + random.nextInt(KEYS);
      if (random.nextInt(requestsPerWrite) == 0) {
        commands.add(List.of("INCR", key));
      } else if (random.nextInt(5) == 0) {
        commands.add(List.of("MGET", key, "" + random.nextInt(KEYS)));
      } else {
        commands.add(List.of("GET", key));
      }
    }
    return commands;
  }

  private void check(RawClient client, List<List<String>> commands) {
    long[] floor = IntStream.range(0, KEYS).mapToLong(highestSeen::get).toArray();
    List<String> replies = client.pipeline(commands);
    for (int i = 0; i < commands.size(); i++) {
      List<String> command = commands.get(i);
      String[] values = replies.get(i).replaceFirst("^\\*2\r\n", "").split("(?=\\$)");
      assertThat(values).hasSize(command.size() - 1);
      for (int j = 0; j < values.length; j++) {
        int key = Integer.parseInt(command.get(j + 1));
        long value = number(values[j]);
        if (command.getFirst().equals("INCR")) {
          increments.get(key).add(value);
          floor[key]++;
        }
        assertThat(value).as("request %d of %s", i, commands).isGreaterThanOrEqualTo(floor[key]);
        floor[key] = value;
        highestSeen.accumulateAndGet(key, value, Math::max);
      }
    }
  }
}
