package dev.heatsink.salt;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An increment that could go to a sub-key. Its strings have one char for each byte. */
public record Add(Kind kind, String key, String field, long amount) {
  /** Keeps the sub-keys' totals far from overflow. */
  private static final long MOST = Integer.MAX_VALUE;

  private static final Set<String> INCREMENTS =
      Set.of("incr", "decr", "incrby", "decrby", "hincrby", "zincrby");

  public static boolean isIncrement(Spec spec) {
    return INCREMENTS.contains(spec.name());
  }

  /** Returns the add that a command makes, or null if it makes none, or too large a one. */
  static @Nullable Add in(Command command, Spec spec) {
    Add add =
        switch (spec.name()) {
          case "incrby" -> command.count() != 3 ? null : of(Kind.STRING, command, 0, 2);
          case "hincrby" -> command.count() != 4 ? null : of(Kind.HASH, command, 2, 3);
          case "zincrby" -> command.count() != 4 ? null : of(Kind.ZSET, command, 3, 2);
          default -> null;
        };
    return add != null && add.amount >= -MOST && add.amount <= MOST ? add : null;
  }

  List<String> words() {
    return kind.add(key, field, Long.toString(amount));
  }

  private static Add of(Kind kind, Command command, int field, int amount) {
    return new Add(
        kind, command.text(1), field == 0 ? "" : command.text(field), command.number(amount));
  }
}
