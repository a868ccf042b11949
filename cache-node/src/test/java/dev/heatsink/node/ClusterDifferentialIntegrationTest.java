package dev.heatsink.node;

import static dev.heatsink.node.CommandCatalog.COMMON_READS;
import static dev.heatsink.node.CommandCatalog.READS;
import static dev.heatsink.node.CommandCatalog.WRITES;
import static dev.heatsink.node.Front.COMBINED_WRITES;
import static dev.heatsink.node.Front.COPY_HITS;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.frames;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sends the same bytes to a node on a cluster and to one Redis, and expects the same bytes back.
 */
class ClusterDifferentialIntegrationTest extends OnSharedCluster {
  /** A key's index is its hash tag. The tags 0 to 3 fall on all three primaries. */
  private static final int HOT_TAGS = 4;

  private static final int TAGS = 30;
  private static final Pattern KEY = Pattern.compile("\\$\\d+\r\n([a-z]+:\\d+:(\\d+))\r\n");

  /** A cluster has one database, and no patterns in SORT. */
  private static final Predicate<String> FITS_A_CLUSTER =
      Pattern.compile("^MOVE | DB 1| GET #").asPredicate().negate();

  @AutoClose private final RedisServer bare = RedisServer.start("--hz", "100");
  @AutoClose private final RawClient reference = bare.connect();
  @AutoClose private final RawClient behindReference = bare.connect();

  private Random random;
  private Traffic traffic;

  @ParameterizedTest(name = "RESP{0}, seed {1}")
  @CsvSource({"2, 1", "2, 2", "3, 3", "3, 4"})
  void randomPipelines(int protocol, long seed) {
    random = new Random(seed);
    traffic = new Traffic(seed, protocol);
    run(client, "HELLO " + protocol);
    run(reference, "HELLO " + protocol);
    compare(traffic.freshKeys());
    assertThat(IntStream.range(0, HOT_TAGS).mapToObj(tag -> cluster.owner("" + tag)))
        .containsAll(cluster.primaries());

    for (double writeShare : new double[] {0.01, 0.6, 0.1}) {
      for (int i = 0; i < 50; i++) {
        compare(
            Stream.generate(() -> random.nextDouble() < writeShare ? writeStep() : readStep())
                .limit(1 + random.nextInt(40))
                .flatMap(List::stream)
                .toList());
        String write = "SET " + tagged("string", tag()) + " behind" + i;
        assertThat(onOwner(write)).isEqualTo(call(behindReference, write));
      }
    }

    assertThat(front.metric(COPY_HITS)).isGreaterThan(20);
    assertThat(front.metric(COMBINED_WRITES)).isGreaterThan(20);
    List<String> keys = texts(call(behindReference, "KEYS *"));
    assertThat(texts(call(client, "KEYS *"))).containsExactlyInAnyOrderElementsOf(keys);
    for (String key : keys) {
      assertThat(cluster.call(cluster.owner(key), "DEBUG", "DIGEST-VALUE", key))
          .as(key)
          .isEqualTo(behindReference.call("DEBUG", "DIGEST-VALUE", key));
    }
  }

  private List<String> readStep() {
    int tag = tag();
    return switch (random.nextInt(12)) {
      case 0 -> List.of(scattered(pick(List.of("MGET", "MGET", "EXISTS", "TOUCH")), ""));
      case 1, 2 -> List.of(traffic.onKey(pick(READS), tag));
      case 3 -> Collections.nCopies(2 + random.nextInt(12), traffic.onKey(pick(COMMON_READS), tag));
      default -> List.of(traffic.onKey(pick(COMMON_READS), tag));
    };
  }

  private List<String> writeStep() {
    int tag = tag();
    return switch (random.nextInt(10)) {
      case 0 -> List.of(scattered("MSET", " v" + random.nextInt(100)));
      case 1 -> List.of(scattered(pick(List.of("DEL", "UNLINK")), ""));
      case 2 -> Collections.nCopies(2 + random.nextInt(12), traffic.onKey("INCR @counter", tag));
      case 3 -> onTag(tag, "MULTI", pick(WRITES), pick(COMMON_READS), pick(WRITES), "EXEC");
      case 4 -> onTag(tag, "WATCH @string", pick(WRITES), "MULTI", pick(WRITES), "EXEC");
      default -> onTag(tag, pick(WRITES));
    };
  }

  private List<String> onTag(int tag, String... templates) {
    return Stream.of(templates).map(template -> traffic.onKey(template, tag)).toList();
  }

  /** Returns a command on several keys of any slots, now and then the same key twice. */
  private String scattered(String command, String afterEachKey) {
    return frames(
        Stream.generate(() ->
                " " + tagged(random.nextInt(8) == 0 ? "list" : "string", tag()) + afterEachKey)
            .limit(1 + random.nextInt(6))
            .collect(Collectors.joining("", command, "")));
  }

  private int tag() {
    return random.nextInt(random.nextInt(10) < 7 ? HOT_TAGS : TAGS);
  }

  private String tagged(String type, int tag) {
    return texts(withTags(traffic.onKey("@" + type, tag))).getFirst();
  }

  private static String withTags(String request) {
    return KEY.matcher(request)
        .replaceAll(key -> "\\" + bulk("{" + key.group(2) + "}" + key.group(1)));
  }

  private String pick(List<String> templates) {
    List<String> usable = templates.stream().filter(FITS_A_CLUSTER).toList();
    return usable.get(random.nextInt(usable.size()));
  }

  private void compare(List<String> requests) {
    String bytes = withTags(String.join("", requests));
    client.sendRaw(bytes);
    reference.sendRaw(bytes);
    for (int i = 0; i < requests.size(); i++) {
      List<String> last = requests.subList(Math.max(0, i - 4), i + 1);
      assertThat(client.read())
          .as(() -> "the last of " + last.stream().map(OnSharedCluster::texts).toList())
          .isEqualTo(reference.read());
    }
  }
}
