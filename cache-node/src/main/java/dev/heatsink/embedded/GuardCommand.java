package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.GROW;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The script of a {@link Guard}, as {@code EVALSHA digest 1 key field value [count word...]...}.
 */
final class GuardCommand {
  static final Operation OPERATION = new Operation("evalsha", -6, GROW, GuardCommand::run);

  private static final int FIRST_COMMAND = 6;

  private GuardCommand() {}

  static boolean isMeant(Call call) {
    return call.command().is(0, "evalsha") && call.command().is(1, Guard.DIGEST);
  }

  private static void run(Call call) {
    List<Call> guarded = guardedCalls(call);
    List<Operation> operations = guarded.stream().map(Operations::find).toList();
    if (operations.stream().anyMatch(GuardCommand::isForbidden)) {
      throw new CommandError("ERR This Redis command is not allowed from script");
    }
    HashValue hash = call.database().getOrEmpty(call.key(3), HashValue.class, HashValue::new);
    String found = Objects.requireNonNullElse(hash.get(call.text(4)), "");
    if (!found.equals(call.text(5))) {
      call.reply().bulk(found);
      return;
    }
    call.reply().array(guarded.size());
    for (int i = 0; i < guarded.size(); i++) {
      operations.get(i).run(guarded.get(i));
    }
  }

  private static boolean isForbidden(Operation operation) {
    return operation.equals(OPERATION)
        || operation.kind() == Operation.Kind.IMMEDIATE
        || ConnectionCommands.OPERATIONS.contains(operation)
        || ClientCommands.OPERATIONS.contains(operation);
  }

  private static List<Call> guardedCalls(Call call) {
    List<String> words = call.command().texts();
    List<Call> calls = new ArrayList<>();
    int at = FIRST_COMMAND;
    while (at < words.size()) {
      long count = call.integer(at++);
      if (count < 1 || count > words.size() - at) {
        throw CommandError.syntax();
      }
      byte[] frame = Resp.command(words.subList(at, at + (int) count));
      CommandParser parser = new CommandParser();
      parser.parse(frame, 0, frame.length);
      calls.add(new Call(call.client(), parser.command()));
      at += (int) count;
    }
    return calls;
  }
}
