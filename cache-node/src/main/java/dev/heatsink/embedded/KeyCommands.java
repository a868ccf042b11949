package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;
import static dev.heatsink.embedded.Operation.Kind.READ_ALL;

import dev.heatsink.core.resp.Key;
import dev.heatsink.embedded.Database.Entry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The commands for keys of any type, and for whole databases. */
final class KeyCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("del", -2, PLAIN, KeyCommands::del),
          new Operation("unlink", -2, PLAIN, KeyCommands::del),
          new Operation("exists", -2, READ_ALL, KeyCommands::exists),
          new Operation("type", 2, READ, KeyCommands::type),
          new Operation("keys", 2, PLAIN, KeyCommands::keys),
          new Operation("scan", -2, PLAIN, KeyCommands::scan),
          new Operation("dbsize", 1, PLAIN, call -> call.reply().integer(call.database().size())),
          new Operation("flushdb", -1, PLAIN, KeyCommands::flushdb),
          new Operation("flushall", -1, PLAIN, KeyCommands::flushall));

  private static final int DEFAULT_SCAN_COUNT = 10;

  private KeyCommands() {}

  private static void del(Call call) {
    call.reply().integer(call.countFrom(1, i -> call.database().remove(call.key(i))));
  }

  private static void exists(Call call) {
    call.reply().integer(call.countFrom(1, i -> call.database().find(call.key(i)) != null));
  }

  private static void type(Call call) {
    Entry entry = call.database().find(call.key());
    call.reply().status(entry == null ? "none" : entry.value().type());
  }

  private static void keys(Call call) {
    byte[] pattern = call.bytes(1);
    write(call, call.database().keys().filter(key -> Glob.matches(pattern, key.bytes())).toList());
  }

  /**
   * The cursor is the serial number of the next key to visit. A scan goes from new keys to old, so
   * it ends however fast keys are added, and meets exactly once each key that lasts throughout.
   */
  private static void scan(Call call) {
    long cursor = cursor(call.text(1));
    long count = DEFAULT_SCAN_COUNT;
    byte[] pattern = {'*'};
    String type = null;
    for (int i = 2; i < call.count(); i += 2) {
      if (i + 1 == call.count()) {
        throw CommandError.syntax();
      }
      switch (call.word(i)) {
        case "count" -> count = call.integer(i + 1);
        case "match" -> pattern = call.bytes(i + 1);
        case "type" -> type = call.word(i + 1);
        default -> throw CommandError.syntax();
      }
      if (count < 1) {
        throw CommandError.syntax();
      }
    }
    Iterator<Entry> entries = call.database().newestFirst(cursor == 0 ? Long.MAX_VALUE : cursor);
    List<Key> keys = new ArrayList<>();
    for (; count > 0 && entries.hasNext(); count--) {
      Entry entry = entries.next();
      if (!call.database().hasExpired(entry)
          && (type == null || type.equals(entry.value().type()))
          && Glob.matches(pattern, entry.key().bytes())) {
        keys.add(entry.key());
      }
    }
    call.reply().array(2);
    call.reply().bulk(Long.toString(entries.hasNext() ? entries.next().serial() : 0));
    write(call, keys);
  }

  private static long cursor(String text) {
    try {
      return Long.parseUnsignedLong(text);
    } catch (NumberFormatException _) {
      throw new CommandError("ERR invalid cursor");
    }
  }

  private static void write(Call call, List<Key> keys) {
    call.reply().array(keys.size());
    keys.forEach(key -> call.reply().bulk(key.bytes()));
  }

  private static void flushdb(Call call) {
    checkFlushMode(call);
    call.client().store.flush(call.database());
    call.reply().ok();
  }

  private static void flushall(Call call) {
    checkFlushMode(call);
    call.client().store.flushAll();
    call.reply().ok();
  }

  private static void checkFlushMode(Call call) {
    boolean hasMode = call.command().is(1, "sync") || call.command().is(1, "async");
    if (call.count() != (hasMode ? 2 : 1)) {
      throw CommandError.syntax();
    }
  }
}
