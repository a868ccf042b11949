package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.IMMEDIATE;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;

import java.util.List;

/** The handshake, and the other commands that touch no data. */
final class ConnectionCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("ping", -1, PLAIN, ConnectionCommands::ping),
          new Operation("echo", 2, PLAIN, call -> call.reply().bulk(call.bytes(1))),
          new Operation("quit", -1, IMMEDIATE, ConnectionCommands::quit),
          new Operation("reset", 1, IMMEDIATE, ConnectionCommands::reset),
          new Operation("select", 2, PLAIN, ConnectionCommands::select),
          new Operation("auth", -2, PLAIN, ConnectionCommands::auth),
          new Operation("hello", -1, PLAIN, ConnectionCommands::hello),
          new Operation("info", -1, PLAIN, call -> call.reply().verbatim(InfoText.text(call))));

  private ConnectionCommands() {}

  private static void ping(Call call) {
    switch (call.count()) {
      case 1 -> call.reply().status("PONG");
      case 2 -> call.reply().bulk(call.bytes(1));
      default -> throw CommandError.arity("ping");
    }
  }

  private static void quit(Call call) {
    call.client().quit = true;
    call.reply().ok();
  }

  private static void reset(Call call) {
    Client client = call.client();
    client.transaction = null;
    client.name = null;
    client.database = client.store.database(0);
    client.setTrackingMode(Client.TrackingMode.OFF);
    call.reply().setResp3(false);
    call.reply().status("RESET");
  }

  private static void select(Call call) {
    long index = call.integer(1);
    if (index != (int) index) {
      throw new CommandError(
          "ERR value is out of range, value must between -2147483648 and 2147483647");
    }
    if (index < 0 || index >= Store.DATABASES) {
      throw new CommandError("ERR DB index is out of range");
    }
    call.client().database = call.client().store.database((int) index);
    call.reply().ok();
  }

  private static void auth(Call call) {
    if (call.count() > 3) {
      throw CommandError.syntax();
    }
    if (call.count() == 2) {
      throw new CommandError(
          "ERR AUTH <password> called without any password configured for the default user."
              + " Are you sure your configuration is correct?");
    }
    checkUser(call.text(1));
    call.reply().ok();
  }

  /** There is only the default user, for whom any password will do. */
  private static void checkUser(String user) {
    if (!user.equals("default")) {
      throw new CommandError("WRONGPASS invalid username-password pair or user is disabled.");
    }
  }

  private static void hello(Call call) {
    Client client = call.client();
    long protocol = call.reply().isResp3() ? 3 : 2;
    if (call.count() > 1) {
      protocol = call.integer(1, "ERR Protocol version is not an integer or out of range");
    }
    if (protocol != 2 && protocol != 3) {
      throw new CommandError("NOPROTO unsupported protocol version");
    }
    String user = "default";
    String name = client.name;
    for (int i = 2; i < call.count(); i++) {
      if (call.command().is(i, "auth") && i + 2 < call.count()) {
        user = call.text(i + 1);
        i += 2;
      } else if (call.command().is(i, "setname") && i + 1 < call.count()) {
        name = ClientCommands.name(call.text(++i));
      } else {
        throw new CommandError("ERR Syntax error in HELLO option '" + call.text(i) + "'");
      }
    }
    checkUser(user);
    client.name = name;

    Replies reply = call.reply();
    reply.setResp3(protocol == 3);
    reply.map(7);
    List.of("server", "redis", "version", InfoText.REDIS_VERSION, "proto").forEach(reply::bulk);
    reply.integer(protocol);
    reply.bulk("id");
    reply.integer(client.id);
    List.of("mode", "standalone", "role", "master", "modules").forEach(reply::bulk);
    reply.array(0);
  }
}
