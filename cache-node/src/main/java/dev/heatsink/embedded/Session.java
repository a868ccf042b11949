package dev.heatsink.embedded;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.ProtocolException;
import dev.heatsink.embedded.Operation.Kind;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;

/** Runs one connection's commands in order, for as long as it reads the replies. */
final class Session implements ConnectionHandler {
  private final Store store;
  private final Connection connection;
  private final Client client;
  private final CommandParser parser = new CommandParser();
  private boolean inputEnded;

  Session(Store store, Connection connection, long id) {
    this.store = store;
    this.connection = connection;
    client = new Client(id, store, new Replies(connection, store.limits().unreadBytes()));
  }

  @Override
  public void onInput() {
    serve();
  }

  @Override
  public void onInputEnded() {
    inputEnded = true;
    serve();
  }

  @Override
  public void onDrained() {
    serve();
  }

  @Override
  public boolean isIdle() {
    return connection.inbox().size() == 0 && client.transaction == null;
  }

  @Override
  public void onClosed() {
    client.setTrackingMode(Client.TrackingMode.OFF);
  }

  private void serve() {
    boolean starved = false;
    while (!starved && !client.quit && !connection.isBackedUp()) {
      starved = !runNextCommand();
    }
    store.tracking().sendInvalidations();
    if (client.quit || (starved && inputEnded)) {
      connection.close();
    } else {
      // Reading goes on for a while, since many clients write a whole pipeline before they read.
      connection.setReading(connection.inbox().size() <= store.limits().requestBytes());
      connection.flush();
    }
  }

  /** Returns false if no whole command is there. */
  private boolean runNextCommand() {
    Inbox inbox = connection.inbox();
    int size;
    try {
      size = parser.parse(inbox, inbox.start());
    } catch (ProtocolException malformed) {
      return hangUp(String.valueOf(malformed.getMessage()));
    }
    long limit = store.limits().requestBytes();
    if ((size == CommandParser.INCOMPLETE ? inbox.size() : size) > limit) {
      return hangUp("Protocol error: command larger than " + limit + " bytes");
    }
    if (size == CommandParser.INCOMPLETE) {
      return false;
    }
    Command command = parser.command();
    if (command.is(0, "post") || command.is(0, "host:")) {
      client.quit = true; // a web page may be trying to pass off its request's body as commands
    } else if (command.count() > 0) {
      run(new Call(client, command));
    }
    parser.reset();
    inbox.discardBefore(inbox.start() + size);
    return true;
  }

  private boolean hangUp(String cause) {
    client.replies.error("ERR " + cause);
    client.quit = true;
    return false;
  }

  private void run(Call call) {
    store.readClock();
    client.invalidations.beforeCommand();
    try {
      runOrQueue(call);
    } catch (CommandError refusal) {
      Transaction.refuse(call, refusal);
    }
    client.invalidations.afterReply();
    // CLIENT CACHING YES covers the next command that is not CLIENT, or a whole transaction.
    if (client.transaction == null && !call.command().is(0, "client")) {
      client.optedIn = false;
    }
  }

  private void runOrQueue(Call call) {
    Operation operation = Operations.find(call);
    long growth = operation.kind() == Kind.GROW ? HeapCost.ofStoring(call.command()) : 0;
    if (growth > 0 && !store.makeRoomFor(growth)) {
      throw CommandError.outOfMemory();
    }
    if (client.transaction == null || operation.kind() == Kind.IMMEDIATE) {
      operation.run(call);
    } else {
      client.transaction.queue(operation, call, growth);
    }
  }
}
