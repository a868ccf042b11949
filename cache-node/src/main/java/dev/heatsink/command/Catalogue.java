package dev.heatsink.command;

import static dev.heatsink.command.KeyRange.ALL;
import static dev.heatsink.command.KeyRange.EVERY_OTHER;
import static dev.heatsink.command.KeyRange.FIRST;
import static dev.heatsink.core.resp.Shape.NULL_ARRAY;
import static dev.heatsink.core.resp.Shape.PAIRS;
import static dev.heatsink.core.resp.Shape.PLAIN;

import dev.heatsink.core.combine.Merge;
import dev.heatsink.core.copy.ReadKind;
import dev.heatsink.core.copy.ReadKind.Fields;
import dev.heatsink.core.resp.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The commands that the node knows by name. The origin's COMMAND reply cannot say whether a read
 * may be copied, how a reply looks in RESP2, or whether a command leaves state on its connection. A
 * command that is not listed still works, on a connection that its client keeps.
 *
 * <p>Where correctness depends on a command's keys, they are listed too, since a user may be denied
 * COMMAND.
 */
final class Catalogue {
  private final Map<String, Spec> specs = new HashMap<>();

  private Catalogue() {}

  static Map<String, Spec> specs() {
    Catalogue catalogue = new Catalogue();
    catalogue.copyableReads();
    catalogue.otherReads();
    catalogue.writes();
    catalogue.unshared();
    catalogue.subcommands();
    return catalogue.specs;
  }

  static Spec unlisted(String name) {
    return listed(name, Route.KEEP);
  }

  static Spec listed(String name, Route route) {
    return spec(name, route, PLAIN, Fields.NONE, null);
  }

  private void copyableReads() {
    copyable(PLAIN, Fields.NONE, "get strlen getrange substr getbit bitcount bitpos exists type");
    copyable(PLAIN, Fields.NAMED, "hget hmget hexists hstrlen");
    copyable(PLAIN, Fields.ALL, "hgetall hkeys hvals");
    copyable(PLAIN, Fields.NONE, "hlen llen lrange lindex lpos xlen");
    copyable(PLAIN, Fields.NONE, "smembers sismember smismember scard");
    copyable(PLAIN, Fields.NONE, "zscore zmscore zcard zcount zlexcount zrank zrevrank");
    copyable(PLAIN, Fields.NONE, "zrangebylex zrevrangebylex geodist geohash geosearch");
    copyable(PAIRS, Fields.NONE, "zrange zrevrange zrangebyscore zrevrangebyscore");
    copyable(NULL_ARRAY, Fields.NONE, "xrange xrevrange");
    add(Route.GATHER, PLAIN, ALL, "mget");
    longForm(2, Route.READ, PLAIN, ALL, "exists");
    longForm(3, Route.COPYABLE, NULL_ARRAY, FIRST, "zrank zrevrank");
  }

  private void otherReads() {
    add(Route.READ, PLAIN, null, "ping echo time");
    add(Route.READ, PLAIN, FIRST, "ttl pttl expiretime pexpiretime dump bitfield_ro srandmember");
    add(Route.READ, PLAIN, FIRST, "hscan sscan zscan httl hpttl hexpiretime hpexpiretime");
    add(Route.READ, PLAIN, ALL, "touch sinter sunion sdiff");
    add(Route.READ, PAIRS, FIRST, "hrandfield zrandmember");
    add(Route.READ_ANY, PLAIN, null, "sintercard zintercard");
    add(Route.READ_ANY, PLAIN, null, "eval_ro evalsha_ro fcall_ro");
    add(Route.READ_ANY, PAIRS, null, "zunion zinter zdiff");
  }

  private void writes() {
    add(Route.WRITE, PLAIN, null, "publish spublish");
    add(Route.WRITE, PLAIN, ALL, "del unlink");
    add(Route.WRITE, PLAIN, ALL, "pfcount"); // it stores its result in the value
    add(Route.WRITE, PLAIN, EVERY_OTHER, "mset msetnx");
    add(Route.WRITE, PLAIN, FIRST, "set setex psetex setnx getset getdel getex append setrange");
    add(Route.WRITE, PLAIN, FIRST, "incr decr incrby decrby incrbyfloat setbit bitfield pfadd");
    add(Route.WRITE, PLAIN, FIRST, "expire pexpire expireat pexpireat persist");
    add(Route.WRITE, PLAIN, FIRST, "hset hmset hsetnx hdel hincrby hincrbyfloat");
    add(Route.WRITE, PLAIN, FIRST, "hexpire hpexpire hexpireat hpexpireat hpersist");
    add(Route.WRITE, PLAIN, FIRST, "sadd srem spop lpop rpop lset lrem ltrim");
    add(Route.WRITE, PLAIN, FIRST, "zadd zincrby zrem geoadd xadd xdel xtrim xack");
    add(Route.WRITE, PLAIN, FIRST, "zremrangebyscore zremrangebyrank zremrangebylex");
    add(Route.WRITE, PAIRS, FIRST, "zpopmin zpopmax");
    longForm(2, Route.WRITE, NULL_ARRAY, FIRST, "lpop rpop");

    // A push can wake a blocked BLMOVE, which then writes another key.
    add(Route.WRITE_ANY, PLAIN, FIRST, "lpush rpush lpushx rpushx linsert restore");
    add(Route.WRITE_ANY, PLAIN, null, "eval evalsha fcall rename renamenx copy move");
    add(Route.WRITE_ANY, PLAIN, null, "rpoplpush lmove smove bitop pfmerge geosearchstore");
    add(Route.WRITE_ANY, PLAIN, null, "sinterstore sunionstore sdiffstore");
    add(Route.WRITE_ANY, PLAIN, null, "zinterstore zunionstore zdiffstore zrangestore");
    add(Route.WRITE_ANY, NULL_ARRAY, null, "lmpop zmpop");
  }

  private void unshared() {
    add(Route.BORROW, "info command config acl script function pubsub object memory cluster");
    add(Route.BORROW, "slowlog latency role lastsave lolwut readonly readwrite asking");
    add(Route.BORROW, "scan clusterscan dbsize randomkey"); // their replies are amended
    add(Route.BORROW, "lcs sort_ro geopos georadius georadius_ro");
    // The origin gives the place of SORT's destination as unknown.
    specs.put("sort", listed("sort", Route.BORROW).learn(true, List.of(FIRST, KeyRange.STORED), 0));
    add(Route.BORROW, "georadiusbymember georadiusbymember_ro hgetex hgetdel hsetex");
    add(Route.BORROW, "xinfo xgroup xpending xclaim xautoclaim xsetid");
    add(Route.BLOCKING, "blpop brpop brpoplpush blmove blmpop bzpopmin bzpopmax bzmpop");
    add(Route.BLOCKING, "xread xreadgroup keys flushdb flushall migrate save debug");
    add(Route.UNANNOUNCED, "swapdb");
    add(Route.WAIT, "wait waitaof");
    add(Route.TRANSACTION, "multi exec discard watch unwatch");
    add(Route.LOGIN, "auth hello select reset");
    add(Route.TUNNEL, "subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe");
    add(Route.TUNNEL, "client monitor sync psync replconf");
    add(Route.QUIT, "quit");
    add(Route.HANG_UP, "post host:");
  }

  private void subcommands() {
    subcommands(
        "client",
        Map.of(
            Route.LOGIN, "setname setinfo",
            Route.KEEP, "id info no-evict capa",
            Route.BORROW,
                "getname list kill pause unpause unblock help caching getredir trackinginfo"
                    + " maint_notifications"));
    subcommands("acl", Map.of(Route.UNANNOUNCED, "setuser deluser load"));
    subcommands("script", Map.of(Route.TUNNEL, "debug"));
  }

  private void copyable(Shape shape, Fields fields, String names) {
    for (String name : words(names)) {
      specs.put(name, spec(name, Route.COPYABLE, shape, fields, FIRST));
    }
  }

  private void add(Route route, String names) {
    add(route, PLAIN, null, names);
  }

  private void add(Route route, Shape shape, @Nullable KeyRange keys, String names) {
    for (String name : words(names)) {
      specs.put(name, spec(name, route, shape, Fields.NONE, keys));
    }
  }

  private void longForm(int aboveCount, Route route, Shape shape, KeyRange keys, String names) {
    for (String name : words(names)) {
      Spec form = spec(name, route, shape, Fields.NONE, keys);
      setForms(name, List.of(new Spec.Form(aboveCount, null, form)));
    }
  }

  private void subcommands(String name, Map<Route, String> byRoute) {
    List<Spec.Form> forms = new ArrayList<>();
    byRoute.forEach((route, subcommands) -> {
      for (String subcommand : words(subcommands)) {
        Spec form = listed(name + "|" + subcommand, route);
        forms.add(new Spec.Form(1, subcommand, form));
      }
    });
    setForms(name, forms);
  }

  private void setForms(String name, List<Spec.Form> forms) {
    specs.put(name, Objects.requireNonNull(specs.get(name)).withForms(forms));
  }

  private static Spec spec(
      String name, Route route, Shape shape, Fields fields, @Nullable KeyRange keys) {
    return new Spec(
        new ReadKind(name, shape, fields),
        route,
        mergeOf(name),
        route == Route.WRITE || route == Route.WRITE_ANY,
        keys == null ? List.of() : List.of(keys),
        List.of(),
        0);
  }

  private static @Nullable Merge mergeOf(String name) {
    for (Merge merge : Merge.values()) {
      if (merge.name().toLowerCase(Locale.ROOT).equals(name)) {
        return merge;
      }
    }
    return null;
  }

  private static List<String> words(String names) {
    return List.of(names.split(" "));
  }
}
