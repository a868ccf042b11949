package dev.heatsink.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
  @Test
  void agreesWithRegularExpressions() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      String pattern = draw(random, "a", "b", "*", "*", "?", "[ab]", "[^a]");
      String text = draw(random, "a", "b", "c");
      assertThat(matches(pattern, text))
          .as("%s on %s", pattern, text)
          .isEqualTo(text.matches(pattern.replace("?", ".").replace("*", ".*")));
    }
  }

  @Test
  void finishesWhereBacktrackingNeverWould() {
    assertThat(matches("a*".repeat(200) + "b", "a".repeat(1000))).isFalse();
  }

  private static String draw(Random random, String... parts) {
    return random
        .ints(random.nextInt(7), 0, parts.length)
        .mapToObj(i -> parts[i])
        .collect(Collectors.joining());
  }

  private static boolean matches(String pattern, String text) {
    return Glob.matches(pattern.getBytes(ISO_8859_1), text.getBytes(ISO_8859_1));
  }
}
