package dev.heatsink.doctor;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A form of a command that has no effect. Redis checks the number of arguments, then the ACL, then
 * the slot, and only then what the arguments say. So a write with a senseless argument proves the
 * right to it, and changes nothing.
 *
 * @param words the command, with {@code KEY} and {@code NONCE} still to be filled in
 * @param expected a part of the error with which Redis turns down its arguments, or empty
 */
record Probe(List<String> words, String expected) {
  private static final Pattern CONTAINER = Pattern.compile("acl|client|cluster|memory");
  private static final Map<String, Probe> BY_COMMAND =
      """
      acl dryrun NONCE ping > not found
      acl list
      asking
      client caching NONCE > tracking mode
      client kill TYPE NONCE > client type
      client list TYPE NONCE > client type
      client setname heatsink-doctor
      client tracking OFF
      cluster nodes
      cluster slots
      command
      dbsize
      del KEY
      dump KEY
      eval return -1 > negative
      evalsha 0000000000000000000000000000000000000000 1 KEY > NOSCRIPT
      exec > without MULTI
      exists KEY
      get KEY
      hdel KEY NONCE
      hget KEY NONCE
      hgetall KEY
      hincrby KEY NONCE NONCE > not an integer
      hkeys KEY
      hmget KEY NONCE
      hpttl KEY FIELDS 1 NONCE
      hset KEY NONCE NONCE NONCE > wrong number of arguments
      hvals KEY
      incrby KEY NONCE > not an integer
      info server
      lrange KEY 0 0
      memory usage KEY
      mget KEY
      multi
      persist KEY
      pexpire KEY NONCE > not an integer
      pexpiretime KEY
      ping
      pttl KEY
      restore KEY NONCE NONCE > not an integer
      scan NONCE > invalid cursor
      set KEY NONCE NONCE > syntax error
      smembers KEY
      time
      type KEY
      unlink KEY
      wait NONCE NONCE > not an integer
      xrange KEY - +
      zincrby KEY NONCE NONCE > not a valid float
      zrange KEY 0 0
      zrevrange KEY 0 0
      zrevrank KEY NONCE
      zscore KEY NONCE
      """
          .lines()
          .map(Probe::parse)
          .collect(toMap(Probe::command, probe -> probe));

  /** Returns the probe of a command that is named as in an ACL. */
  static Probe of(String command) {
    return Objects.requireNonNull(BY_COMMAND.get(command), command);
  }

  boolean hasKey() {
    return words.contains("KEY");
  }

  /** Returns whether it would change its key, if that existed. */
  boolean needsAbsentKey() {
    return List.of("del", "unlink", "persist").contains(command());
  }

  List<String> fill(String key, String nonce) {
    return words.stream()
        .map(word -> word.equals("KEY") ? key : word.equals("NONCE") ? nonce : word)
        .toList();
  }

  boolean expects(String error) {
    return !expected.isEmpty()
        && error.toLowerCase(Locale.ROOT).contains(expected.toLowerCase(Locale.ROOT));
  }

  private String command() {
    String name = words.get(0);
    return CONTAINER.matcher(name).matches() ? name + "|" + words.get(1) : name;
  }

  private static Probe parse(String line) {
    String[] parts = line.split(" > ", -1);
    return new Probe(List.of(parts[0].split(" ")), parts.length > 1 ? parts[1] : "");
  }
}
