package dev.heatsink.sketch;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Everything kept for one measure: its counts, its top keys and its rule for what is hot. */
final class Ranking {
  private final SlidingCounts counts;
  private final TopKeys top;
  private final HotRule rule;

  Ranking(SlidingCounts counts, TopKeys top, HotRule rule) {
    this.counts = counts;
    this.top = top;
    this.rule = rule;
  }

  void add(long hash, byte[] key, long amount, long sightings) {
    if (amount > 0) {
      top.offer(hash, key, counts.add(hash, amount), sightings);
    }
  }

  void rotate() {
    counts.rotate();
    top.rotate(counts::unfaded);
  }

  Collection<TopKeys.Member> members() {
    return top.members();
  }

  double count(long hash, double fade) {
    return counts.count(hash, fade);
  }

  Set<Long> hotHashes(double fade) {
    Traffic traffic = counts.traffic(fade);
    Set<Long> hot = new HashSet<>();
    for (TopKeys.Member member : top.members()) {
      if (rule.isHot(count(member.hash, fade), member.sightings(fade), traffic)) {
        hot.add(member.hash);
      }
    }
    return hot;
  }
}
