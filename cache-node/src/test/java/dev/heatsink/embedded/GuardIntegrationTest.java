package dev.heatsink.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Guard;
import dev.heatsink.testkit.RawClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded origin's one script, as a client could misuse it. */
class GuardIntegrationTest {
  @RegisterExtension private static final Origins ORIGINS = new Origins();

  private final RawClient client = ORIGINS.connect(Origins.Kind.EMBEDDED, 3);

  @Test
  void commandsRunOnlyIfTheFieldIsAsExpected() {
    client.call("HSET", "h", "f", "v");

    assertThat(guarded("other 2 INCR n")).isEqualTo(RawClient.bulk("v"));
    assertThat(guarded("v 2 INCR n 2 INCR n")).isEqualTo("*2\r\n:1\r\n:2\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "3 GET k", "x", "1 MULTI", "2 SELECT 1", "1 NOSUCH", "1 GET"})
  void aBadCommandIsRefusedBeforeAnyRuns(String bad) {
    client.call("HSET", "h", "f", "v");

    assertThat(guarded("v 2 INCR n " + bad)).startsWith("-ERR");
    assertThat(client.call("EXISTS", "n")).isEqualTo(":0\r\n");
  }

  @Test
  void anyOtherScriptNeedsRedis() {
    assertThat(client.call("EVALSHA", "0".repeat(40), "0")).contains("it needs Redis");
  }

  private String guarded(String words) {
    return client.call(("EVALSHA " + Guard.DIGEST + " 1 h f " + words).split(" "));
  }
}
