package dev.heatsink.embedded;

/** A stretch of a sorted set as a command gives it, by rank or by score. */
interface Range {
  Ranks in(SortedSetValue set);

  /** Reads two inclusive positions, of which a negative one counts from the other end. */
  static Range byRank(Call call, boolean reversed) {
    long start = call.integer(2);
    long stop = call.integer(3);
    return set -> {
      int size = set.size();
      long first = Math.max(0, start < 0 ? start + size : start);
      long last = Math.min(size - 1, stop < 0 ? stop + size : stop);
      return new Ranks(0, size).limit(first, first > last ? 0 : last - first + 1, reversed);
    };
  }

  /** Reads two scores, of which one that follows a parenthesis is excluded. */
  static Range byScore(Call call, boolean reversed) {
    String min = call.text(reversed ? 3 : 2);
    String max = call.text(reversed ? 2 : 3);
    boolean minExcluded = min.startsWith("(");
    boolean maxExcluded = max.startsWith("(");
    double low = Scores.parseBound(min.substring(minExcluded ? 1 : 0));
    double high = Scores.parseBound(max.substring(maxExcluded ? 1 : 0));
    return set -> {
      int from = set.countBelow(low, minExcluded);
      return new Ranks(from, Math.max(from, set.countBelow(high, !maxExcluded)));
    };
  }

  /** The ascending ranks from {@code from} up to but excluding {@code to}. */
  record Ranks(int from, int to) {
    int size() {
      return to - from;
    }

    /** Applies LIMIT, where a negative offset leaves nothing and a negative count all the rest. */
    Ranks limit(long offset, long count, boolean reversed) {
      int skipped = (int) (offset < 0 ? size() : Math.min(offset, size()));
      int rest = size() - skipped;
      int taken = (int) (count < 0 ? rest : Math.min(count, rest));
      int first = reversed ? to - skipped - taken : from + skipped;
      return new Ranks(first, first + taken);
    }
  }
}
