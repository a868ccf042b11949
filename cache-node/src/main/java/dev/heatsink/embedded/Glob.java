package dev.heatsink.embedded;

/** The patterns of KEYS and SCAN, matched in at most pattern length times text length steps. */
final class Glob {
  private static final int MISMATCH = -1;

  private Glob() {}

  static boolean matches(byte[] pattern, byte[] text) {
    int at = 0;
    int position = 0;
    // Only the last star is ever retried: whatever an earlier one could take, it can take too.
    int afterStar = MISMATCH;
    int starEnd = 0;
    while (position < text.length) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        starEnd = position;
        continue;
      }
      at = at < pattern.length ? matchOne(pattern, at, text[position++]) : MISMATCH;
      if (at == MISMATCH) {
        if (afterStar == MISMATCH) {
          return false;
        }
        at = afterStar;
        position = ++starEnd;
      }
    }
    while (at < pattern.length && pattern[at] == '*') {
      at++;
    }
    return at == pattern.length;
  }

  /** Returns where the pattern goes on if its element {@code at} accepts the byte. */
  private static int matchOne(byte[] pattern, int at, byte actual) {
    if (pattern[at] == '[') {
      return matchClass(pattern, at + 1, actual);
    }
    int literal = pattern[at] == '\\' && at + 1 < pattern.length ? at + 1 : at;
    return pattern[at] == '?' || pattern[literal] == actual ? literal + 1 : MISMATCH;
  }

  // As in Redis, a class that is never closed runs to the end, and a range may be backwards.
  private static int matchClass(byte[] pattern, int start, byte actual) {
    boolean negated = start < pattern.length && pattern[start] == '^';
    boolean found = false;
    int at = negated ? start + 1 : start;
    while (at < pattern.length && pattern[at] != ']') {
      if (pattern[at] == '\\' && at + 1 < pattern.length) {
        found |= pattern[at + 1] == actual;
        at += 2;
      } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
        found |=
            actual >= Math.min(pattern[at], pattern[at + 2])
                && actual <= Math.max(pattern[at], pattern[at + 2]);
        at += 3;
      } else {
        found |= pattern[at++] == actual;
      }
    }
    return found == negated ? MISMATCH : Math.min(at + 1, pattern.length);
  }
}
