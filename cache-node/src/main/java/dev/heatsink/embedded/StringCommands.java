package dev.heatsink.embedded;

import static dev.heatsink.embedded.Database.NEVER;
import static dev.heatsink.embedded.Operation.Kind.GROW;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;
import static dev.heatsink.embedded.Operation.Kind.READ_ALL;

import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Key;
import dev.heatsink.embedded.Database.Entry;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Strings and counters. */
final class StringCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("get", 2, READ, call -> call.reply().bulk(string(call))),
          new Operation("mget", -2, READ_ALL, StringCommands::mget),
          new Operation("strlen", 2, READ, call -> call.reply().integer(orEmpty(call).length())),
          new Operation("getrange", 4, READ, StringCommands::getrange),
          new Operation("getdel", 2, PLAIN, StringCommands::getdel),
          new Operation("getex", -2, PLAIN, StringCommands::getex),
          new Operation("set", -3, GROW, StringCommands::set),
          new Operation("setex", 4, GROW, call -> setex(call, Deadline.EX)),
          new Operation("psetex", 4, GROW, call -> setex(call, Deadline.PX)),
          new Operation("setnx", 3, GROW, StringCommands::msetnx),
          new Operation("getset", 3, GROW, StringCommands::getset),
          new Operation("mset", -3, GROW, StringCommands::mset),
          new Operation("msetnx", -3, GROW, StringCommands::msetnx),
          new Operation("append", 3, GROW, StringCommands::append),
          new Operation("incr", 2, GROW, call -> increment(call, 1)),
          new Operation("decr", 2, GROW, call -> increment(call, -1)),
          new Operation("incrby", 3, GROW, call -> increment(call, call.integer(2))),
          new Operation("decrby", 3, GROW, StringCommands::decrby));

  private static final Set<String> SET_FLAGS = Set.of("nx", "xx", "get", "keepttl");
  private static final Set<String> GETEX_FLAGS = Set.of("persist");

  private StringCommands() {}

  private static void mget(Call call) {
    call.reply().array(call.count() - 1);
    for (int i = 1; i < call.count(); i++) {
      Entry entry = call.database().find(call.key(i));
      call.reply().bulk(entry != null && entry.value() instanceof StringValue value ? value : null);
    }
  }

  private static void getrange(Call call) {
    long start = call.integer(2);
    long end = call.integer(3);
    StringValue value = orEmpty(call);
    int length = value.length();
    long first = Math.max(0, start < 0 ? start + length : start);
    long last = Math.min(length - 1, Math.max(0, end < 0 ? end + length : end));
    if (first > last || (start < 0 && start > end)) {
      call.reply().bulk("");
    } else {
      call.reply().bulk(value.data(), (int) first, (int) (last - first + 1));
    }
  }

  private static void getdel(Call call) {
    call.reply().bulk(string(call));
    call.database().remove(call.key());
  }

  private static void getex(Call call) {
    StringOptions options = new StringOptions(call, 2, GETEX_FLAGS);
    StringValue value = string(call);
    Entry entry = call.database().find(call.key());
    if (entry != null) {
      long expiresAt = options.expiresAt();
      if (expiresAt != NEVER) {
        call.database().expire(entry, expiresAt);
      } else if (options.has("persist")) {
        call.database().persist(entry.key());
      }
    }
    call.reply().bulk(value);
  }

  private static void set(Call call) {
    StringOptions options = new StringOptions(call, 3, SET_FLAGS);
    long expiresAt = options.expiresAt();
    StringValue old = options.has("get") ? string(call) : null;
    Key key = call.key();
    Entry entry = call.database().find(key);
    boolean allowed = !options.has(entry == null ? "xx" : "nx");
    if (entry != null && options.has("keepttl")) {
      expiresAt = entry.expiresAt();
    }
    if (allowed) {
      call.database().put(key, new StringValue(call.bytes(2)), expiresAt);
    }
    if (allowed && !options.has("get")) {
      call.reply().ok();
    } else {
      call.reply().bulk(old);
    }
  }

  private static void setex(Call call, Deadline deadline) {
    long expiresAt = deadline.readPositive(call, 2);
    call.database().put(call.key(), new StringValue(call.bytes(3)), expiresAt);
    call.reply().ok();
  }

  private static void getset(Call call) {
    call.reply().bulk(string(call));
    putPairs(call);
  }

  private static void mset(Call call) {
    call.requirePairsFrom(1);
    putPairs(call);
    call.reply().ok();
  }

  private static void msetnx(Call call) {
    call.requirePairsFrom(1);
    boolean allAbsent = true;
    for (int i = 1; allAbsent && i < call.count(); i += 2) {
      allAbsent = call.database().find(call.key(i)) == null;
    }
    if (allAbsent) {
      putPairs(call);
    }
    call.reply().flag(allAbsent);
  }

  private static void putPairs(Call call) {
    for (int i = 1; i < call.count(); i += 2) {
      call.database().put(call.key(i), new StringValue(call.bytes(i + 1)), NEVER);
    }
  }

  private static void append(Call call) {
    StringValue value = orEmpty(call);
    if (value.length() + call.command().length(2) > CommandParser.MAX_ARGUMENT_BYTES) {
      throw new CommandError("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    value.append(call.bytes(2));
    call.database().save(call.key(), value);
    call.reply().integer(value.length());
  }

  private static void decrby(Call call) {
    long decrement = call.integer(2);
    if (decrement == Long.MIN_VALUE) {
      throw new CommandError("ERR decrement would overflow");
    }
    increment(call, -decrement);
  }

  private static void increment(Call call, long increment) {
    StringValue old = string(call);
    long before =
        old == null ? 0 : Integers.parse(old.data(), 0, old.length(), Integers.NOT_AN_INTEGER);
    long after = Integers.add(before, increment);
    call.database().save(call.key(), StringValue.of(after));
    call.reply().integer(after);
  }

  private static @Nullable StringValue string(Call call) {
    return call.database().get(call.key(), StringValue.class);
  }

  private static StringValue orEmpty(Call call) {
    return call.database()
        .getOrEmpty(call.key(), StringValue.class, () -> new StringValue(new byte[0]));
  }
}
