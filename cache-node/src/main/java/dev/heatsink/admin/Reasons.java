package dev.heatsink.admin;

import static java.util.stream.Collectors.joining;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.heat.Caller;
import dev.heatsink.heat.HotKey;
import dev.heatsink.heat.HotKey.Treatment;
import dev.heatsink.heat.Rates;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Says why a key gets its treatment, from the commands and callers that it has been seen with. */
final class Reasons {

  /** A command with less of a key's requests does not explain them. */
  private static final double NOTABLE_SHARE = 0.1;

  private static final int MOST_CLAUSES = 3;

  private final HotKey key;
  private final Predicate<String> mayNotTrack;

  private Reasons(HotKey key, Predicate<String> mayNotTrack) {
    this.key = key;
    this.mayNotTrack = mayNotTrack;
  }

  static String of(HotKey key, Predicate<String> mayNotTrack) {
    return new Reasons(key, mayNotTrack).sentence();
  }

  private String sentence() {
    if (!key.hot()) {
      return notHot();
    }
    List<Spec> commands = notableCommands();
    if (commands.isEmpty()) {
      return "Hot since a moment ago; its commands and callers are still being counted.";
    }
    if (commands.stream().allMatch(Spec::isScript)) {
      return "Hot, but a script, which cannot be helped: every call has to run on the origin.";
    }
    return commands.stream()
        .map(this::clause)
        .distinct()
        .limit(MOST_CLAUSES)
        .collect(joining("; ", key.treatments().isEmpty() ? "Hot, but " : "Hot: ", "."));
  }

  private String notHot() {
    if (gets(Treatment.COPIED)) {
      return "Warm: it is read often enough to repay a copy, which may be evicted.";
    }
    if (gets(Treatment.COMBINED)) {
      return "Warm: " + combined() + ".";
    }
    return Math.round(key.requestsPerSecond()) == 0
        ? "Cold: it is not among the busiest keys, so its requests go straight to the origin."
        : "Not hot: it does not stand out from the other keys, and its requests go to the origin.";
  }

  private List<Spec> notableCommands() {
    Map<Spec, Rates> commands = key.usage().commands();
    double all = commands.values().stream().mapToDouble(Rates::requests).sum();
    return commands.entrySet().stream()
        .filter(command -> all > 0 && command.getValue().requests() >= NOTABLE_SHARE * all)
        .sorted(Comparator.comparingDouble(command -> -command.getValue().requests()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private String clause(Spec command) {
    String name = command.name().toUpperCase(Locale.ROOT);
    if (command.isScript()) {
      return "its scripts cannot be helped";
    }
    if (command.route() == Route.COPYABLE || command.route() == Route.GATHER) {
      return reads();
    }
    if (!command.writes()) {
      return name + " cannot be answered from a copy";
    }
    if (command.merge() == null) {
      return name + " cannot be combined";
    }
    return gets(Treatment.COMBINED)
        ? combined()
        : name + " cannot be combined with these arguments, or in a transaction";
  }

  private String reads() {
    String untracked =
        key.usage().callers().keySet().stream()
            .map(Caller::user)
            .filter(mayNotTrack)
            .sorted()
            .findFirst()
            .map(user ->
                "the user %s may not track keys, and so gets no copies (that takes Redis 7 and"
                        .formatted(KeyText.of(user))
                    + " +client|tracking)")
            .orElse("");
    if (gets(Treatment.COPIED)) {
      return "reads are answered from copies"
          + (gets(Treatment.PINNED) ? " that are safe from eviction" : "")
          + (untracked.isEmpty() ? "" : ", but " + untracked);
    }
    if (!untracked.isEmpty()) {
      return untracked;
    }
    return key.usage().commands().keySet().stream().anyMatch(Spec::writes)
        ? "it changes too often for a copy to pay (--max-staleness would let one last)"
        : "no copy of it lasts: it changes too often by way of other nodes or straight on the"
            + " origin, or is read in transactions, or its user lacks +pttl or +client|caching";
  }

  private static String combined() {
    return "writes that wait together go out as one";
  }

  private boolean gets(Treatment treatment) {
    return key.treatments().contains(treatment);
  }
}
