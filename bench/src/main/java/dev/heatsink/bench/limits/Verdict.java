package dev.heatsink.bench.limits;

/** The checks that fail a trial, with an {@link IllegalStateException} that says why. */
final class Verdict {
  private static final int MOST_QUOTED_CHARS = 200;

  private Verdict() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }

  static void expect(String reply, String expected) {
    if (!reply.equals(expected)) {
      throw mismatch(reply, expected);
    }
  }

  static void expectStart(String reply, String start) {
    if (!reply.startsWith(start)) {
      throw mismatch(reply, start + "...");
    }
  }

  private static IllegalStateException mismatch(String reply, String expected) {
    return new IllegalStateException("expected " + quote(expected) + " but got " + quote(reply));
  }

  private static String quote(String reply) {
    String start = reply.substring(0, Math.min(reply.length(), MOST_QUOTED_CHARS));
    return "'" + start.replace("\r\n", " ").strip() + "' (" + reply.length() + " bytes)";
  }
}
