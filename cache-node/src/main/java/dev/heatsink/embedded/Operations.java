package dev.heatsink.embedded;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fixed list of supported commands. */
final class Operations {
  private static final Map<String, Operation> BY_NAME =
      Stream.of(
              StringCommands.OPERATIONS,
              HashCommands.OPERATIONS,
              SetCommands.OPERATIONS,
              SortedSetCommands.OPERATIONS,
              RangeCommands.OPERATIONS,
              KeyCommands.OPERATIONS,
              ExpiryCommands.OPERATIONS,
              ConnectionCommands.OPERATIONS,
              ClientCommands.OPERATIONS,
              Transaction.OPERATIONS)
          .flatMap(List::stream)
          .collect(toUnmodifiableMap(Operation::name, operation -> operation));

  private Operations() {}

  /** Returns what the call asks for, and refuses an unknown name or a wrong arity. */
  static Operation find(Call call) {
    String name = call.name();
    Operation operation;
    if (name.equals("client")) {
      if (call.count() == 1) {
        throw CommandError.arity(name);
      }
      operation = BY_NAME.get("client|" + call.word(1));
      if (operation == null) {
        throw CommandError.needsRedis("unknown subcommand", call.word(1));
      }
    } else if (GuardCommand.isMeant(call)) {
      operation = GuardCommand.OPERATION;
    } else {
      operation = BY_NAME.get(name);
      if (operation == null || name.contains("|")) {
        throw CommandError.needsRedis("unknown command", name);
      }
    }
    if (!operation.accepts(call.count())) {
      throw CommandError.arity(operation.name());
    }
    return operation;
  }
}
