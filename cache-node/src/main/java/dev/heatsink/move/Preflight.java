package dev.heatsink.move;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.rules.RuleException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds out, before anything is changed, whether keys can go from one origin to another. */
final class Preflight {
  private final Site source;
  private final Site target;

  Preflight(Site source, Site target) {
    this.source = source;
    this.target = target;
  }

  /** Tries a key in both directions, and notes if only the way there works. */
  void requireReadableDumps(Progress progress) {
    String probe = Housekeeping.RESERVED + "probe:" + UUID.randomUUID();
    source.on("HSET", probe, "field", "value");
    source.on("PEXPIRE", probe, "60000");
    try {
      RuleException.require(
          target.on("EXISTS", probe).integer() == 0,
          "'%s' and '%s' are one and the same".formatted(source.name(), target.name()));
      RuleException.require(
          carries(probe, source, target),
          "'%s' cannot read the DUMPs of '%s'; it needs the same server, of the same or a later version"
              .formatted(target.name(), source.name()));
      if (!carries(probe, target, source)) {
        progress.notes.add(
            "'%s' cannot read the DUMPs of '%s', so these keys cannot be moved --back."
                .formatted(source.name(), target.name()));
      }
    } finally {
      source.on("UNLINK", probe);
      target.on("UNLINK", probe);
    }
  }

  /** Times of expiry are copied as they are. */
  void requireCloseClocks() {
    for (Site site : List.of(source, target)) {
      long before = System.currentTimeMillis();
      List<Reply> times = site.onAll("TIME");
      long after = System.currentTimeMillis();
      for (Reply time : times) {
        List<Reply> parts = time.elements();
        long millis =
            1000 * Long.parseLong(parts.get(0).text()) + Long.parseLong(parts.get(1).text()) / 1000;
        RuleException.require(
            millis > before - Mirror.SKEW_MILLIS / 2 && millis < after + Mirror.SKEW_MILLIS / 2,
            "the clock of '" + site.name() + "' is more than a second off this node's");
      }
    }
  }

  /** A client's password goes to every origin, and each gives it the rights that it has there. */
  void requireSameUsers() {
    List<String> wanted = users(source.onAll("ACL", "LIST").get(0));
    for (Reply list : target.onAll("ACL", "LIST")) {
      Set<Set<String>> found =
          users(list).stream().map(Preflight::rules).collect(Collectors.toSet());
      List<String> differing =
          wanted.stream()
              .filter(user -> !found.contains(rules(user)))
              .map(user -> user.split(" ", -1)[1])
              .toList();
      RuleException.require(
          differing.isEmpty(),
          "these users are missing in '%s', or have other passwords or rights there: %s. Make them alike, or give --force if these keys' clients are not affected"
              .formatted(target.name(), String.join(", ", differing)));
    }
  }

  private static List<String> users(Reply list) {
    return list.elements().stream().map(Reply::text).toList();
  }

  // Versions differ in the flags that they print, and only a cluster needs rights for its slots.
  private static Set<String> rules(String user) {
    return Arrays.stream(user.split(" "))
        .filter(word ->
            !word.matches(
                "(skip-)?sanitize-payload|resetchannels|alldbs|\\+asking|\\+cluster\\|(nodes|slots)"))
        .collect(Collectors.toSet());
  }

  private static boolean carries(String probe, Site from, Site to) {
    Dump dump = Dump.read(from, List.of(probe)).get(0);
    try {
      to.onEach(List.of(probe), dump::restoring);
      return true;
    } catch (RuleException refusal) {
      if (String.valueOf(refusal.getMessage()).contains("DUMP payload")) {
        return false;
      }
      throw refusal;
    }
  }
}
