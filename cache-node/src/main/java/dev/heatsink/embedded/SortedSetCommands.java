package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.GROW;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;

import dev.heatsink.embedded.SortedSetValue.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that name members of a sorted set. */
final class SortedSetCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("zcard", 2, READ, call -> call.reply().integer(sortedSet(call).size())),
          new Operation("zscore", 3, READ, SortedSetCommands::zscore),
          new Operation("zrank", -3, READ, call -> zrank(call, false)),
          new Operation("zrevrank", -3, READ, call -> zrank(call, true)),
          new Operation("zadd", -4, GROW, call -> zadd(call, Set.of())),
          new Operation("zincrby", 4, GROW, call -> zadd(call, Set.of("incr"))),
          new Operation("zrem", -3, PLAIN, SortedSetCommands::zrem));

  private static final Set<String> ZADD_FLAGS = Set.of("nx", "xx", "gt", "lt", "ch", "incr");

  private SortedSetCommands() {}

  static SortedSetValue sortedSet(Call call) {
    return call.database().getOrEmpty(call.key(), SortedSetValue.class, SortedSetValue::new);
  }

  private static void zscore(Call call) {
    replyWithScore(call, sortedSet(call).get(call.text(2)));
  }

  private static void zrank(Call call, boolean reversed) {
    if (call.count() > 4) {
      throw CommandError.arity(call.name());
    }
    if (call.count() == 4) {
      throw CommandError.unsupportedOption(call.word(3));
    }
    SortedSetValue set = sortedSet(call);
    Member member = set.get(call.text(2));
    if (member == null) {
      call.reply().nil();
    } else {
      int rank = set.rank(member);
      call.reply().integer(reversed ? set.size() - 1 - rank : rank);
    }
  }

  private static void zadd(Call call, Set<String> impliedFlags) {
    Set<String> flags = new HashSet<>(impliedFlags);
    int first = 2;
    while (first < call.count() && ZADD_FLAGS.contains(call.word(first))) {
      flags.add(call.word(first++));
    }
    checkFlags(flags, call.count() - first);
    List<Member> requests = new ArrayList<>();
    for (int i = first; i < call.count(); i += 2) {
      requests.add(new Member(call.text(i + 1), Scores.parse(call.text(i))));
    }

    SortedSetValue set = sortedSet(call);
    int sizeBefore = set.size();
    int changes = 0;
    Member outcome = null;
    for (Member request : requests) {
      Member old = set.get(request.name());
      outcome = outcome(flags, old, request);
      if (outcome != null && (old == null || old.score() != outcome.score())) {
        set.put(outcome.name(), outcome.score());
        changes++;
      }
    }
    if (changes > 0) {
      call.database().save(call.key(), set);
    }
    if (flags.contains("incr")) {
      replyWithScore(call, outcome);
    } else {
      call.reply().integer(flags.contains("ch") ? changes : set.size() - sizeBefore);
    }
  }

  private static void checkFlags(Set<String> flags, int argumentsLeft) {
    if (argumentsLeft == 0 || argumentsLeft % 2 != 0) {
      throw CommandError.syntax();
    }
    if (flags.contains("nx") && flags.contains("xx")) {
      throw new CommandError("ERR XX and NX options at the same time are not compatible");
    }
    if (List.of("gt", "lt", "nx").stream().filter(flags::contains).count() > 1) {
      throw new CommandError("ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (flags.contains("incr") && argumentsLeft > 2) {
      throw new CommandError("ERR INCR option supports a single increment-element pair");
    }
  }

  /** Returns what ZADD makes of a member, or null if its flags forbid the change. */
  private static @Nullable Member outcome(Set<String> flags, @Nullable Member old, Member request) {
    if (flags.contains(old == null ? "xx" : "nx")) {
      return null;
    }
    if (old == null) {
      return request;
    }
    double score = flags.contains("incr") ? old.score() + request.score() : request.score();
    if (Double.isNaN(score)) {
      throw new CommandError("ERR resulting score is not a number (NaN)");
    }
    boolean forbidden =
        (flags.contains("gt") && score <= old.score())
            || (flags.contains("lt") && score >= old.score());
    return forbidden ? null : new Member(old.name(), score);
  }

  private static void zrem(Call call) {
    SortedSetValue set = sortedSet(call);
    call.saveAndReply(set, call.countFrom(2, i -> set.remove(call.text(i))));
  }

  private static void replyWithScore(Call call, @Nullable Member member) {
    if (member == null) {
      call.reply().nil();
    } else {
      call.reply().score(member.score());
    }
  }
}
