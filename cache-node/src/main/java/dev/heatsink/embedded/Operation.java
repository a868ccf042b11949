package dev.heatsink.embedded;

import java.util.function.Consumer;

/**
 * A supported command.
 *
 * @param name in lower case; a subcommand is named as in {@code client|id}
 * @param arity as Redis gives it: the number of arguments with the name, or minus the least number
 */
record Operation(String name, int arity, Kind kind, Consumer<Call> handler) {
  /** What has to happen around a command. */
  enum Kind {
    /** Reads its first argument, which a tracking client registers. */
    READ,
    /** Reads and registers all its arguments. */
    READ_ALL,
    /** May add data, so it is refused when memory is full. */
    GROW,
    /** Runs at once even within a transaction. */
    IMMEDIATE,
    /** Needs none of this. */
    PLAIN
  }

  boolean accepts(int arguments) {
    return arity < 0 ? arguments >= -arity : arguments == arity;
  }

  /** Runs the command and writes its reply, be it an error. */
  void run(Call call) {
    Client client = call.client();
    try {
      handler.accept(call);
    } catch (CommandError error) {
      call.reply().error(error.reply());
    }
    client.store.countCommand();
    if ((kind == Kind.READ || kind == Kind.READ_ALL) && client.tracksThisRead()) {
      int lastKey = kind == Kind.READ ? 1 : call.count() - 1;
      for (int i = 1; i <= lastKey; i++) {
        client.register(call.key(i));
      }
    }
  }
}
