package dev.heatsink.cli;

import java.util.Collection;
import java.util.Comparator;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/**
 * The valid name that is most like an unknown one.
 *
 * @param isTypo whether the two are so alike that this one was surely meant, and that the unknown
 *     one is no secret in the wrong place
 */
record Nearest(String name, boolean isTypo) {
  private static final int LONGEST_COMPARED = 64;

  static Nearest to(String unknown, Collection<String> valid) {
    String given = unknown.substring(0, Math.min(unknown.length(), LONGEST_COMPARED));
    DamerauLevenshteinDistance edits = new DamerauLevenshteinDistance();
    Comparator<String> byEdits = Comparator.comparing(name -> edits.apply(given, name));
    String closest = valid.stream().min(byEdits).orElseThrow();
    if (given.matches("[\\w-]+") && edits.apply(given, closest) <= (closest.length() > 8 ? 2 : 1)) {
      return new Nearest(closest, true);
    }
    // By edits alone, "staleness" would be nearer to any short name than to "max-staleness".
    return new Nearest(
        valid.stream()
            .filter(name -> name.contains(given) || given.contains(name))
            .min(byEdits)
            .orElse(closest),
        false);
  }
}
