package dev.heatsink.admin;

import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Rates;
import dev.heatsink.heat.Survey;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Chooses the prefixes that become labels. Anyone may read metrics, and they are kept for long, so
 * unless key labels are asked for, a label is only a key's first segment, and only one that reads
 * like a programmer's word: no id, token or address.
 */
final class Tenants {
  static final String OTHER = "other";

  private static final Pattern WORD =
      Pattern.compile("(?=.{2,25}$)[A-Za-z][a-z]+(?:[-_A-Z][a-z]{2,}){0,3}\\d{0,3}:");
  private static final int MOST_TENANTS = 10;

  // Without these, the ten busiest of a million small prefixes would be new series every second.
  private static final double LEAST_SHARE = 0.01;
  private static final double LEAST_RATE = 10;

  private Tenants() {}

  /** Returns rates that add up to all traffic, by label. */
  static Map<String, Rates> of(Survey survey, boolean keyLabels) {
    Map<Key, Rates> prefixes = keyLabels ? survey.prefixes() : survey.families();
    double least = Math.max(LEAST_RATE, LEAST_SHARE * survey.total().requests());
    Map<String, Rates> tenants = new LinkedHashMap<>();
    prefixes.entrySet().stream()
        .filter(prefix -> prefix.getKey().length() > 0 && prefix.getValue().requests() >= least)
        .map(prefix -> Map.entry(KeyText.of(prefix.getKey().bytes()), prefix.getValue()))
        .filter(prefix -> keyLabels || WORD.matcher(prefix.getKey()).matches())
        .sorted(Comparator.comparingDouble(prefix -> -prefix.getValue().requests()))
        .limit(MOST_TENANTS)
        .forEach(prefix -> tenants.put(prefix.getKey(), prefix.getValue()));
    tenants.put(OTHER, tenants.values().stream().reduce(survey.total(), Rates::without));
    return tenants;
  }
}
