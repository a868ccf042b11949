package dev.heatsink.rules;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Names an edition of the rules. The stamp tells two apart that got one version, as they can when
 * an origin loses a write.
 */
record Head(long version, String stamp) {
  static final Head NONE = new Head(0, "");

  /** Reads what {@link #text} gave. */
  static Head parse(String text) {
    if (text.isEmpty()) {
      return NONE;
    }
    RuleException.require(
        text.matches("[1-9]\\d{0,14} \\p{XDigit}+"), "its copy of the rules is damaged");
    int space = text.indexOf(' ');
    return new Head(Long.parseLong(text.substring(0, space)), text.substring(space + 1));
  }

  Head next() {
    return new Head(version + 1, Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  String text() {
    return version == 0 ? "" : version + " " + stamp;
  }
}
