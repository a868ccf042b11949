package dev.heatsink.embedded;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws commands, sound and faulty, over so few keys that they keep meeting. */
final class RandomCommands {
  /** Commands whose replies depend on the clock or have no fixed order. */
  static final Pattern LOOSE = Pattern.compile("(P?TTL|KEYS|SMEMBERS) .*");

  private static final Pattern PLACEHOLDER = Pattern.compile("<([a-z]+)>");

  private static final List<String> TEMPLATES =
      """
      GET <s>; SET <s> <value>; SET <s> <value> <set>; SET <s> <value> <set> <set>
      SETEX <s> <ttl> <value>; PSETEX <s> <ttl> <value>; SETNX <s> <value>; GETSET <s> <value>
      GETDEL <s>; GETEX <s>; GETEX <s> <getex>; MGET <s> <key> <s>; MSET <s> <value> <s> <value>
      MSETNX <s> <value> <s> <value>; MSET <s> <value> <s>; APPEND <s> <value>; STRLEN <s>
      GETRANGE <s> <index> <index>; INCR <s>; DECR <s>; INCRBY <s> <value>; DECRBY <s> <value>
      HSET <h> <name> <value> <name> <value>; HSET <h> <name> <value> <name>
      HMSET <h> <name> <value>; HSETNX <h> <name> <value>; HGET <h> <name>; HMGET <h> <name> <name>
      HGETALL <h>; HKEYS <h>; HVALS <h>; HLEN <h>; HEXISTS <h> <name>; HDEL <h> <name> <name> <name>
      HINCRBY <h> <name> <value>
      SADD <t> <name> <name>; SREM <t> <name> <name> <name>; SMEMBERS <t>; SISMEMBER <t> <name>
      SMISMEMBER <t> <name> <name>; SCARD <t>
      ZADD <z> <score> <name> <score> <name> <score> <name>; ZADD <z> <zadd> <score> <name>
      ZADD <z> <score> <name> <score> <name> <score> <name> <score> <name> <score> <name>
      ZADD <z> <zadd> <zadd> <score> <name>; ZADD <z> <zadd> <score> <name> <score> <name>
      ZADD <z> <zadd> <score>; ZINCRBY <z> <score> <name>; ZREM <z> <name> <name>; ZSCORE <z> <name>
      ZCARD <z>; ZCOUNT <z> <bound> <bound>; ZRANK <z> <name>; ZREVRANK <z> <name>
      ZRANGE <z> <index> <index>; ZRANGE <z> <index> <index> <range> <range>
      ZRANGE <z> <bound> <bound> BYSCORE <range>; ZRANGE <z> <bound> <bound> BYSCORE REV <range>
      ZREVRANGE <z> <index> <index>; ZREVRANGE <z> <index> <index> <range>
      ZRANGEBYSCORE <z> <bound> <bound> <range>; ZRANGEBYSCORE <z> -inf <bound> <range> <range>
      ZREVRANGEBYSCORE <z> <bound> <bound>; ZREVRANGEBYSCORE <z> +inf <bound> <range> <range>
      ZREMRANGEBYSCORE <z> <bound> <bound>; ZREMRANGEBYRANK <z> <index> <index>
      DEL <key>; UNLINK <key> <key>; EXISTS <key> <key> <key>; TYPE <key>; PERSIST <key>
      EXPIRE <key> <ttl>; EXPIRE <key> <ttl> <if>; PEXPIRE <key> <ttl> <if> <if>
      EXPIREAT <key> <time> <if>; PEXPIREAT <key> <time>000 <if>; PEXPIREAT <key> 5 <if>
      TTL <key>; PTTL <key>; KEYS <glob><glob>; KEYS <glob><glob><glob>; DBSIZE; PING <value>
      SELECT <database>
      """
          .lines()
          .flatMap(line -> List.of(line.split("; ")).stream())
          .toList();

  private static final Map<String, String> CHOICES =
      Map.ofEntries(
          Map.entry("key", "s1|s2|s3|h1|h2|t1|t2|z1|z2"),
          Map.entry("s", "s1|s2|s3|s1|s2|s3|s1|s2|s3|s1|s2|s3|s1|s2|s3|<key>"),
          Map.entry("h", "h1|h2|h1|h2|h1|h2|h1|h2|<key>"),
          Map.entry("t", "t1|t2|t1|t2|t1|t2|t1|t2|<key>"),
          Map.entry("z", "z1|z2|z1|z2|z1|z2|z1|z2|z1|z2|z1|z2|<key>"),
          Map.entry("name", "a|b|c|d|e|f|ab|B|10|9|\351|"),
          Map.entry(
              "value", "0|1|7|-3|42|text|007|+1|1.5||" + Long.MAX_VALUE + "|" + Long.MIN_VALUE),
          Map.entry("index", "0|0|0|1|2|3|5|100|-1|-1|-1|-2|-3|-100|x"),
          Map.entry("score", "<number>|<number>|<number>|<number>|<number>|<number>|<odd>"),
          Map.entry("number", "0|1|2|3|-1|-2.5|0.25|+4|1e2|.5|5.|inf|-inf"),
          Map.entry("odd", "nan|x||1e999|1e-999|1d|Infinity"),
          Map.entry("bound", "<number>|<number>|<number>|(<number>|(<number>|-inf|+inf|x"),
          Map.entry("zadd", "NX|xx|GT|LT|CH|INCR"),
          Map.entry(
              "range",
              "WITHSCORES|withscores|REV|LIMIT <index> <index>|LIMIT <index> <index>|LIMIT 1"),
          Map.entry(
              "set", "NX|XX|GET|keepttl|EX <ttl>|PX <ttl>|EXAT <time>|PXAT <time>000|PERSIST"),
          Map.entry("getex", "PERSIST|EX <long>|PX <long>|EXAT <time>|PXAT <time>000|KEEPTTL|EX"),
          Map.entry("ttl", "<long>|<long>|<long>|<long>|<long>|0|-1|x|" + Long.MAX_VALUE),
          Map.entry("time", "4100000000|4100000001|4200000000"),
          Map.entry("if", "NX|XX|gt|LT|NX|XX|GT|LT|soon"),
          Map.entry("glob", "*|*|?|s|1|[hz]|[^s]|[z-s]|[1-2|[]|\\s|[\\]t]|\\"),
          Map.entry("database", "0|0|0|0|0|1|16|-1|x"));

  private final Random random;

  RandomCommands(long seed) {
    random = new Random(seed);
  }

  String[] pipeline() {
    List<String> commands = new ArrayList<>();
    while (commands.size() < 30) {
      int dice = random.nextInt(1000);
      if (dice < 200) {
        commands.add("CLIENT CACHING YES");
      } else if (dice < 230) {
        commands.addAll(List.of("MULTI", exactCommand(), exactCommand(), exactCommand()));
        commands.add(dice < 225 ? "EXEC" : "DISCARD");
      } else {
        commands.add(command());
      }
    }
    return commands.toArray(String[]::new);
  }

  private String exactCommand() {
    String command = command();
    return LOOSE.matcher(command).matches() ? exactCommand() : command;
  }

  private String command() {
    return expand(TEMPLATES.get(random.nextInt(TEMPLATES.size())));
  }

  private String expand(String template) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(match -> Matcher.quoteReplacement(choose(match.group(1))));
  }

  private String choose(String placeholder) {
    if (placeholder.equals("long")) {
      // So far apart that the time between two commands never decides GT or LT.
      return Long.toString(random.nextLong(1_000_000L, 1_000_000_000_000L));
    }
    String[] choices = CHOICES.get(placeholder).split("\\|", -1);
    return expand(choices[random.nextInt(choices.length)]);
  }
}
