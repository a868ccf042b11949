package dev.heatsink.embedded;

import static dev.heatsink.embedded.Database.NEVER;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;

import dev.heatsink.embedded.Database.Entry;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** TTLs. */
final class ExpiryCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("expire", -3, PLAIN, call -> expire(call, Deadline.EX)),
          new Operation("pexpire", -3, PLAIN, call -> expire(call, Deadline.PX)),
          new Operation("expireat", -3, PLAIN, call -> expire(call, Deadline.EXAT)),
          new Operation("pexpireat", -3, PLAIN, call -> expire(call, Deadline.PXAT)),
          new Operation("persist", 2, PLAIN, ExpiryCommands::persist),
          new Operation("ttl", 2, READ, call -> ttl(call, 1000)),
          new Operation("pttl", 2, READ, call -> ttl(call, 1)));

  private ExpiryCommands() {}

  private static void expire(Call call, Deadline deadline) {
    Set<Condition> conditions = conditions(call);
    long expiresAt = deadline.read(call, 2);
    Entry entry = call.database().find(call.key());
    if (entry != null
        && conditions.stream().allMatch(condition -> condition.holds(entry, expiresAt))) {
      call.database().expire(entry, expiresAt);
      call.reply().flag(true);
    } else {
      call.reply().flag(false);
    }
  }

  private static Set<Condition> conditions(Call call) {
    Set<Condition> conditions = EnumSet.noneOf(Condition.class);
    for (int i = 3; i < call.count(); i++) {
      conditions.add(
          switch (call.word(i)) {
            case "nx" -> Condition.NX;
            case "xx" -> Condition.XX;
            case "gt" -> Condition.GT;
            case "lt" -> Condition.LT;
            default -> throw new CommandError("ERR Unsupported option " + call.text(i));
          });
    }
    if (conditions.contains(Condition.NX) && conditions.size() > 1) {
      throw new CommandError("ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (conditions.contains(Condition.GT) && conditions.contains(Condition.LT)) {
      throw new CommandError("ERR GT and LT options at the same time are not compatible");
    }
    return conditions;
  }

  private static void persist(Call call) {
    call.reply().flag(call.database().persist(call.key()));
  }

  private static void ttl(Call call, int millisPerUnit) {
    Entry entry = call.database().find(call.key());
    if (entry == null) {
      call.reply().integer(-2);
    } else if (entry.expiresAt() == NEVER) {
      call.reply().integer(-1);
    } else {
      call.reply().integer((entry.expiresAt() - call.now() + millisPerUnit / 2) / millisPerUnit);
    }
  }

  private enum Condition {
    NX,
    XX,
    GT,
    LT;

    boolean holds(Entry entry, long expiresAt) {
      boolean hasTtl = entry.expiresAt() != NEVER;
      return switch (this) {
        case NX -> !hasTtl;
        case XX -> hasTtl;
        case GT -> hasTtl && expiresAt > entry.expiresAt();
        case LT -> !hasTtl || expiresAt < entry.expiresAt();
      };
    }
  }
}
