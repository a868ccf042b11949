package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.GROW;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;

import java.util.List;

/** Sets. */
final class SetCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("smembers", 2, READ, call -> call.reply().set(set(call).members())),
          new Operation("scard", 2, READ, call -> call.reply().integer(set(call).members().size())),
          new Operation("sismember", 3, READ, SetCommands::sismember),
          new Operation("smismember", -3, READ, SetCommands::smismember),
          new Operation("sadd", -3, GROW, SetCommands::sadd),
          new Operation("srem", -3, PLAIN, SetCommands::srem));

  private SetCommands() {}

  private static void sismember(Call call) {
    call.reply().flag(set(call).contains(call.text(2)));
  }

  private static void smismember(Call call) {
    SetValue set = set(call);
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      call.reply().flag(set.contains(call.text(i)));
    }
  }

  private static void sadd(Call call) {
    SetValue set = set(call);
    call.saveAndReply(set, call.countFrom(2, i -> set.add(call.text(i))));
  }

  private static void srem(Call call) {
    SetValue set = set(call);
    call.saveAndReply(set, call.countFrom(2, i -> set.remove(call.text(i))));
  }

  private static SetValue set(Call call) {
    return call.database().getOrEmpty(call.key(), SetValue.class, SetValue::new);
  }
}
