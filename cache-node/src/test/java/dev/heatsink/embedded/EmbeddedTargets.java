package dev.heatsink.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.heatsink.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The embedded origin's parsers, for the fuzzer. */
public final class EmbeddedTargets {
  public static final List<Target> ALL =
      List.of(
          Target.of("glob", EmbeddedTargets::glob, "h*l?o[^a-c]\\*,hello!*", "[a\\],]", "*a*b,aab"),
          Target.of(
              "scores", EmbeddedTargets::scores, "-1.5e10", "+inf", ".0", "1e-400", "5e-324"));

  private EmbeddedTargets() {}

  private static void glob(String input) {
    int comma = input.indexOf(',');
    String pattern = input.substring(0, Math.max(0, comma));
    String text = input.substring(comma + 1);

    String literal = text.replaceAll("[*?\\[\\\\]", "\\\\$0");
    assertTrue(matches(literal, text));
    assertFalse(matches(literal, text + "x"));

    boolean someSuffixMatches = false;
    for (int start = 0; start <= text.length(); start++) {
      someSuffixMatches |= matches(pattern, text.substring(start));
    }
    assertEquals(someSuffixMatches, matches("*" + pattern, text));
    assertEquals(matches(pattern, text), matches("?" + pattern, "x" + text));
  }

  private static boolean matches(String pattern, String text) {
    return Glob.matches(pattern.getBytes(ISO_8859_1), text.getBytes(ISO_8859_1));
  }

  private static void scores(String text) {
    double bits = ByteBuffer.wrap(Arrays.copyOf(text.getBytes(ISO_8859_1), 8)).getDouble();
    if (!Double.isNaN(bits)) {
      assertEquals(bits, Scores.parse(Scores.format(bits)));
    }
    double score;
    try {
      score = Scores.parse(text);
    } catch (CommandError refused) {
      return;
    }
    assertFalse(Double.isNaN(score));
    assertEquals(score, Scores.parseBound(text));
    assertEquals(score, Scores.parse(Scores.format(score)));
  }
}
