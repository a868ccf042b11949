package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.IMMEDIATE;

import dev.heatsink.core.resp.CommandParser;
import java.util.ArrayList;
import java.util.List;

/** The commands between MULTI and EXEC. */
final class Transaction {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("multi", 1, IMMEDIATE, Transaction::multi),
          new Operation("exec", 1, IMMEDIATE, Transaction::exec),
          new Operation("discard", 1, IMMEDIATE, Transaction::discard));

  private static final int QUEUED_BYTES = 32;

  private final List<Queued> queue = new ArrayList<>();
  private long heapBytes;
  private long growth;
  private boolean doomed;

  private Transaction() {}

  /** Queues a command that may add up to {@code commandGrowth} bytes of data. */
  void queue(Operation operation, Call call, long commandGrowth) {
    if (!doomed) {
      long limit = call.client().store.limits().requestBytes();
      heapBytes += QUEUED_BYTES + HeapCost.ofArray(call.command().size());
      if (heapBytes > limit) {
        throw new CommandError("ERR transaction larger than " + limit + " bytes");
      }
      growth += commandGrowth;
      queue.add(new Queued(operation, call.command().frame()));
    }
    call.reply().status("QUEUED");
  }

  /** Answers a command that was refused before it could run, which dooms an open transaction. */
  static void refuse(Call call, CommandError refusal) {
    Client client = call.client();
    if (call.command().is(0, "exec")) {
      client.transaction = null;
      call.reply().error(aborted(refusal).reply());
      return;
    }
    if (client.transaction != null) {
      client.transaction.doomed = true;
      client.transaction.queue.clear();
    }
    call.reply().error(refusal.reply());
  }

  private static void multi(Call call) {
    if (call.client().transaction != null) {
      throw new CommandError("ERR MULTI calls can not be nested");
    }
    call.client().transaction = new Transaction();
    call.reply().ok();
  }

  private static void exec(Call call) {
    Client client = call.client();
    Transaction transaction = end(client, "EXEC");
    if (transaction.doomed) {
      throw new CommandError("EXECABORT Transaction discarded because of previous errors.");
    }
    if (transaction.growth > 0 && !client.store.makeRoomFor(transaction.growth)) {
      throw aborted(CommandError.outOfMemory());
    }
    call.reply().array(transaction.queue.size());
    CommandParser parser = new CommandParser();
    for (Queued queued : transaction.queue) {
      parser.parse(queued.frame, 0, queued.frame.length);
      queued.operation.run(new Call(client, parser.command()));
    }
  }

  private static void discard(Call call) {
    end(call.client(), "DISCARD");
    call.reply().ok();
  }

  private static Transaction end(Client client, String command) {
    Transaction transaction = client.transaction;
    if (transaction == null) {
      throw new CommandError("ERR " + command + " without MULTI");
    }
    client.transaction = null;
    return transaction;
  }

  private static CommandError aborted(CommandError cause) {
    return new CommandError(
        "EXECABORT Transaction discarded because of: " + cause.reply().replaceFirst("^ERR ", ""));
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared or shared
  private record Queued(Operation operation, byte[] frame) {}
}
