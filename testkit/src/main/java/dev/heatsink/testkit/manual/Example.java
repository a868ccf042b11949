package dev.heatsink.testkit.manual;

import java.util.Arrays;
import java.util.Locale;

/**
 * A fenced block of the manual.
 *
 * @param place its page and line, as in {@code README.md:12}
 */
public record Example(String place, Language language, String text) {
  /** What a block may hold. Add a language only together with a test that takes its blocks. */
  public enum Language {
    SH,
    JAVA,
    YAML,
    PROPERTIES,
    XML,
    CSV,
    /** Sample output and pictures, which nobody runs. */
    TEXT;

    static Language named(String name, String place) {
      return Arrays.stream(values())
          .filter(language -> language.name().toLowerCase(Locale.ROOT).equals(name))
          .findFirst()
          .orElseThrow(() ->
              new IllegalStateException(
                  "%s: no test covers a block of kind '%s'; mark sample output as text"
                      .formatted(place, name)));
    }
  }

  @Override
  public String toString() {
    return place;
  }
}
