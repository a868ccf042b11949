package dev.heatsink.heat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.CopyBudget;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Resp;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTest {
  private static final Caller SHOP = new Caller("shop", "web", "10.0.0.1");
  private static final Caller BATCH = new Caller("batch", "", "10.0.0.2");
  private static final Address BIG = new Address("big", 1);
  private static final Address REST = new Address("rest", 1);
  private static final long TWO_MILLIS = 2_000_000;

  private long millis = Duration.ofDays(1).toMillis();
  private final Loop loop = new Loop(new EmbeddedChannel().eventLoop(), () -> millis * 1_000_000);
  private final CommandTable commands = new CommandTable();
  private final Heat heat =
      new Heat(
          loop,
          new Warmth(loop),
          new CopyBudget(loop, 1 << 20),
          (key, _) -> key.startsWith("tenant:7:".getBytes(US_ASCII)) ? BIG : REST);

  @ParameterizedTest
  @CsvSource({
    "product:42, product:, product:",
    "tenant:7:cart:9, tenant:, tenant:7:",
    "products::42, products:, products::",
    "secret, '', ''",
    "secret:, '', ''",
    "a:secret:, a:, a:"
  })
  void aPrefixIsNeverAWholeKey(String key, String family, String prefix) {
    record(SHOP, 1, "GET " + key);

    assertThat(heat.survey().families()).containsOnlyKeys(key(family));
    assertThat(heat.survey().prefixes()).containsOnlyKeys(key(prefix));
  }

  @Test
  void aGiantTenantStandsOutOfCountlessOthersThoughNoKeyOfItIsHot() {
    Random random = new Random(1);
    for (int milli = 0; milli < 2500; milli++) {
      record(BATCH, 1, "SET tenant:7:" + random.nextInt() + " v");
      random.ints(9).forEach(tenant -> record(SHOP, 1, "GET tenant:" + tenant + ":a"));
      pass(1);
    }

    Survey survey = heat.survey();
    assertThat(HotKey.merge(List.of(heat.busiestKeys()))).isEmpty();
    assertThat(survey.prefixes()).hasSizeLessThanOrEqualTo(1024);
    assertThat(survey.prefixes().get(key("tenant:7:")).writes()).isCloseTo(1000, within(10.0));
    assertThat(survey.families().get(key("tenant:")).requests()).isCloseTo(10_000, within(10.0));
    assertThat(survey.users().get("batch").writes()).isCloseTo(1000, within(1.0));
    assertThat(survey.primaries().get(BIG).requests()).isCloseTo(1000, within(1.0));
    assertThat(survey.primaries().get(REST).reads()).isCloseTo(9000, within(1.0));
  }

  @Test
  void aHotKeysMainCallerStandsOutOfCountlessOthers() {
    for (int milli = 0; milli < 1500; milli++) {
      record(SHOP, 3, "GET star");
      record(new Caller("batch", "job-" + milli, "10.0.0.2"), 1, "GET star");
      pass(1);
    }

    Usage usage = heat.find(key("star")).usage();
    assertThat(usage.callers()).hasSizeLessThanOrEqualTo(128);
    assertThat(usage.callers().get(SHOP).reads()).isBetween(2700.0, 3000.0);
  }

  @Test
  void trafficIsForgottenAlsoAcrossAPause() {
    record(SHOP, 100, "GET a:1");
    millis += 5000;

    assertThat(heat.survey().total()).isEqualTo(Rates.NONE);
    assertThat(heat.survey().users()).isEmpty();
  }

  @Test
  void aRequestWithKeysIsTimedOnceByItsWeight() {
    record(SHOP, 7, "MGET a:1 a:2");
    record(SHOP, 5, "SET a:1 v");
    record(SHOP, 9, "PING");

    Survey survey = heat.survey();
    int bucket = Arrays.binarySearch(Latencies.bounds(), 0.0025);
    assertThat(survey.readLatencies().counts()[bucket]).isEqualTo(7);
    assertThat(Arrays.stream(survey.readLatencies().counts()).sum()).isEqualTo(7);
    assertThat(survey.writeLatencies().seconds()).isCloseTo(0.01, within(1e-9));
    assertThat(survey.total().requests()).isEqualTo(19);
    assertThat(survey.total().meanLatencySeconds()).isCloseTo(0.002, within(1e-9));
  }

  @Test
  void aCallerHasAUsersNameAndNeverAPassword() {
    assertThat(userOf()).isEqualTo("default");
    assertThat(userOf("secret")).isEqualTo("default");
    assertThat(userOf("ann", "secret")).isEqualTo("ann");
  }

  private static String userOf(String... credentials) {
    return Caller.of(Identity.ANONYMOUS.withCredentials(List.of(credentials)), "", "").user();
  }

  private void pass(long more) {
    millis += more;
    loop.tick();
    if (millis % Heat.PERIOD.toMillis() == 0) {
      heat.refresh();
    }
  }

  private void record(Caller caller, int weight, String words) {
    byte[] frame = Resp.command(words.split(" "));
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    heat.record(parser.command(), commands.find(parser.command()), 10, weight, caller, TWO_MILLIS);
  }

  private static Key key(String name) {
    return Key.of(name.getBytes(US_ASCII));
  }
}
