package dev.heatsink.embedded;

import static dev.heatsink.embedded.Operation.Kind.GROW;
import static dev.heatsink.embedded.Operation.Kind.PLAIN;
import static dev.heatsink.embedded.Operation.Kind.READ;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Hashes. */
final class HashCommands {
  static final List<Operation> OPERATIONS =
      List.of(
          new Operation("hget", 3, READ, call -> call.reply().bulk(hash(call).get(call.text(2)))),
          new Operation("hmget", -3, READ, HashCommands::hmget),
          new Operation("hgetall", 2, READ, HashCommands::hgetall),
          new Operation("hkeys", 2, READ, call -> call.reply().array(hash(call).fields())),
          new Operation("hvals", 2, READ, call -> call.reply().array(hash(call).values())),
          new Operation("hlen", 2, READ, call -> call.reply().integer(hash(call).size())),
          new Operation("hexists", 3, READ, HashCommands::hexists),
          new Operation("hset", -4, GROW, call -> call.reply().integer(putPairs(call))),
          new Operation("hmset", -4, GROW, HashCommands::hmset),
          new Operation("hsetnx", 4, GROW, HashCommands::hsetnx),
          new Operation("hincrby", 4, GROW, HashCommands::hincrby),
          new Operation("hdel", -3, PLAIN, HashCommands::hdel));

  private HashCommands() {}

  private static void hmget(Call call) {
    HashValue hash = hash(call);
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      call.reply().bulk(hash.get(call.text(i)));
    }
  }

  private static void hgetall(Call call) {
    HashValue hash = hash(call);
    call.reply().map(hash.size());
    for (Map.Entry<String, String> entry : hash.entries()) {
      call.reply().bulk(entry.getKey());
      call.reply().bulk(entry.getValue());
    }
  }

  private static void hexists(Call call) {
    call.reply().flag(hash(call).get(call.text(2)) != null);
  }

  private static void hmset(Call call) {
    putPairs(call);
    call.reply().ok();
  }

  private static void hsetnx(Call call) {
    boolean absent = hash(call).get(call.text(2)) == null;
    call.reply().integer(absent ? putPairs(call) : 0);
  }

  /** Returns how many of the fields are new. */
  private static int putPairs(Call call) {
    call.requirePairsFrom(2);
    HashValue hash = hash(call);
    int before = hash.size();
    for (int i = 2; i < call.count(); i += 2) {
      hash.put(call.text(i), call.text(i + 1));
    }
    call.database().save(call.key(), hash);
    return hash.size() - before;
  }

  private static void hincrby(Call call) {
    long increment = call.integer(3);
    HashValue hash = hash(call);
    String field = call.text(2);
    byte[] old = Objects.requireNonNullElse(hash.get(field), "0").getBytes(ISO_8859_1);
    long before = Integers.parse(old, 0, old.length, "ERR hash value is not an integer");
    long after = Integers.add(before, increment);
    hash.put(field, Long.toString(after));
    call.database().save(call.key(), hash);
    call.reply().integer(after);
  }

  private static void hdel(Call call) {
    HashValue hash = hash(call);
    call.saveAndReply(hash, call.countFrom(2, i -> hash.remove(call.text(i))));
  }

  private static HashValue hash(Call call) {
    return call.database().getOrEmpty(call.key(), HashValue.class, HashValue::new);
  }
}
