package dev.heatsink.embedded;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import java.util.Locale;
import java.util.function.IntPredicate;

/** One run of a command: who sent it, and its arguments, of which number 0 is the name. */
record Call(Client client, Command command) {
  Database database() {
    return client.database;
  }

  Replies reply() {
    return client.replies;
  }

  long now() {
    return client.store.now();
  }

  int count() {
    return command.count();
  }

  String name() {
    return word(0);
  }

  /** Returns the first argument after the name as a key. */
  Key key() {
    return key(1);
  }

  Key key(int argument) {
    return Key.of(bytes(argument));
  }

  byte[] bytes(int argument) {
    return command.bytes(argument);
  }

  String text(int argument) {
    return command.text(argument);
  }

  /** Returns the argument in lower case. */
  String word(int argument) {
    return text(argument).toLowerCase(Locale.ROOT);
  }

  long integer(int argument) {
    return integer(argument, Integers.NOT_AN_INTEGER);
  }

  long integer(int argument, String error) {
    return Integers.parse(command.data(), command.from(argument), command.to(argument), error);
  }

  /** Refuses the command unless the arguments from {@code first} on come in pairs. */
  void requirePairsFrom(int first) {
    if ((count() - first) % 2 != 0) {
      throw CommandError.arity(name());
    }
  }

  /** Runs an action on each argument from {@code first} on, and counts where it returns true. */
  int countFrom(int first, IntPredicate action) {
    int count = 0;
    for (int i = first; i < count(); i++) {
      count += action.test(i) ? 1 : 0;
    }
    return count;
  }

  /** Replies with how many parts of the key's value have changed, and saves it if any have. */
  void saveAndReply(Value value, int changes) {
    if (changes > 0) {
      database().save(key(), value);
    }
    reply().integer(changes);
  }
}
