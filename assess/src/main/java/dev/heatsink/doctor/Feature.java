package dev.heatsink.doctor;

import static dev.heatsink.doctor.Need.Keys.APPLICATION;
import static dev.heatsink.doctor.Need.Keys.DIRECTORY_KEY;
import static dev.heatsink.doctor.Need.Keys.NONE;
import static dev.heatsink.doctor.Need.Keys.RESERVED;
import static dev.heatsink.doctor.Need.Keys.WAIT_MARK;
import static dev.heatsink.doctor.Need.client;
import static dev.heatsink.doctor.Need.node;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What Heatsink can do, and the rights that it takes. Each command has a {@link Probe}. */
public enum Feature {
  SERVING(node(NONE, "ping command")),
  COPIES(client(APPLICATION, "client|tracking client|caching pttl ping")),
  HASH_COPIES(client(APPLICATION, "client|tracking client|caching pttl ping hpttl hkeys")),
  COMBINING(client(APPLICATION, "incrby multi exec")),
  WAIT(client(WAIT_MARK, "wait set del")),
  DIRECTORY(node(DIRECTORY_KEY, "eval evalsha hget hmget hset hdel pexpire")),
  RULES(node(RESERVED, "hmget")),
  OVERRIDES(node(RESERVED, "eval evalsha hget hmget hset hdel pexpire")),
  SALTS(
      node(RESERVED, "eval evalsha hget hset hdel pexpire hvals hgetall hincrby del persist pttl"),
      node(APPLICATION, "type get pttl incrby hincrby zincrby")),
  /** Keeps a denied command from folding a salt or pausing copies. */
  VETTING(node(NONE, "acl|dryrun")),
  SDK_CACHES(client(APPLICATION, "get mget set del scan unlink")),
  SDK_LOADERS(client(APPLICATION, "get set del eval evalsha hget hset pexpire")),
  SDK_COUNTERS(client(APPLICATION, "incrby get del pexpire pttl hincrby hget hgetall")),
  SDK_LEADERBOARDS(client(APPLICATION, "zincrby zscore zrevrank zrevrange del")),
  CLUSTER(node(NONE, "cluster|nodes cluster|slots asking"), client(NONE, "asking")),
  /** It takes no right on the primary: the visit has asked the sentinels, or has failed. */
  SENTINEL(),
  NAMED_ORIGINS(node(RESERVED, "info hset eval evalsha hget hgetall hdel")),
  MOVES(
      node(RESERVED, "hvals pexpire exists dump restore pexpiretime unlink"),
      node(APPLICATION, "scan dump restore pexpiretime memory|usage exists unlink type"),
      node(APPLICATION, "get hgetall smembers zrange lrange xrange"),
      node(NONE, "time dbsize acl|list client|tracking client|setname client|list client|kill"));

  @SuppressWarnings("ImmutableEnumChecker") // List.of, of records
  private final List<Need> needs;

  Feature(Need... needs) {
    this.needs = List.of(needs);
  }

  /** Returns those that no node can do without, where they apply. */
  public static List<Feature> basic() {
    return List.of(SERVING, CLUSTER, SENTINEL);
  }

  /** Returns those that a node uses without being told to. */
  public static List<Feature> usual() {
    return Arrays.stream(values()).filter(f -> f != NAMED_ORIGINS && f != MOVES).toList();
  }

  /**
   * Finds a feature by its {@link #toString}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Feature named(String name) {
    return Arrays.stream(values())
        .filter(feature -> feature.toString().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "'" + name + "' is not one of the features " + List.of(values())));
  }

  List<Need> needs() {
    return needs;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
