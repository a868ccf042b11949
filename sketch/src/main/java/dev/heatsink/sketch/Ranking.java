package dev.heatsink.sketch;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Everything kept for one measure: its counts, its top keys and its rule for what is hot. */
final class Ranking {
  /** Keys are ranked with a fade that falls in steps, because each step rebuilds the heap. */
  private static final int FADE_STEPS = 8;

  private final SlidingCounts counts;
  private final TopKeys top;
  private final HotRule rule;
  private double rankedAtFade = 1;

  Ranking(SlidingCounts counts, TopKeys top, HotRule rule) {
    this.counts = counts;
    this.top = top;
    this.rule = rule;
  }

  void add(long hash, byte[] key, long amount, long requests, double fade) {
    if (amount == 0) {
      return;
    }
    if (fade <= rankedAtFade - 1.0 / FADE_STEPS) {
      rankAt(fade);
    }
    counts.add(hash, amount);
    TopKeys.Member member = top.raise(hash, amount);
    if (member == null) { // only then is the count worth fetching from every slice
      member = top.offer(hash, key, counts.count(hash, rankedAtFade));
    }
    if (member != null) {
      member.sightings.add((double) amount, requests);
    }
  }

  void rotate() {
    counts.rotate();
    top.members().forEach(member -> member.sightings.rotate());
    rankAt(1);
  }

  Collection<TopKeys.Member> members() {
    return top.members();
  }

  double count(long hash, double fade) {
    return counts.count(hash, fade);
  }

  Set<Long> hotHashes(double fade) {
    Set<Long> hot = new HashSet<>();
    for (TopKeys.Member member : top.members()) {
      if (rule.isProven(member.sightings.count(fade))) {
        hot.add(member.hash);
      }
    }
    if (!hot.isEmpty()) { // counts are dear, and most members are there by chance
      Traffic traffic = counts.traffic(fade);
      hot.removeIf(hash -> !rule.standsOut(count(hash, fade), traffic));
    }
    return hot;
  }

  double leastExactCount(double total, double fade) {
    return rule.leastExactCount(total, counts.traffic(fade));
  }

  private void rankAt(double fade) {
    rankedAtFade = fade;
    top.recount(hash -> counts.count(hash, fade));
  }
}
