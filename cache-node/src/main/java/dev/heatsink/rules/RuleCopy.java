package dev.heatsink.rules;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.origin.NamedOrigin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One hash that holds the rules, and the commands that read and write it. Every origin has one, and
 * a cluster has three, far apart in its slots. It keeps no state, and its futures complete on the
 * admin loop.
 */
public record RuleCopy(NamedOrigin origin, int index, Courier courier) {
  private static final int IN_CLUSTER = 3;

  /** The names that a copy may have. */
  public static final List<String> ALL_KEYS =
      IntStream.range(0, 2 * IN_CLUSTER).mapToObj(i -> key(i % 2 == 0, i / 2)).toList();

  private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");

  /**
   * What a copy holds.
   *
   * @param vouchedFor the run of the server in which it was last compared with all other origins'
   */
  record Glance(Head head, String vouchedFor) {}

  record Edition(Head head, Rules rules) {}

  static List<RuleCopy> of(NamedOrigin origin, Courier courier) {
    return IntStream.range(0, IN_CLUSTER).mapToObj(i -> new RuleCopy(origin, i, courier)).toList();
  }

  // The names differ, as a named origin may be the default one of other nodes.
  private static String key(boolean inDefault, int index) {
    String tag = HashSlot.tagFor((2 * index + 1) * HashSlot.COUNT / (2 * IN_CLUSTER));
    return Housekeeping.RESERVED + tag + (inDefault ? ":rules" : ":rules-copy");
  }

  String key() {
    return key(origin.isDefault(), index);
  }

  boolean isInUse() {
    return index == 0 || origin.layout().isCluster();
  }

  /** Returns whether it is the one that changes are made to first. */
  boolean isArbiter() {
    return index == 0 && origin.isDefault();
  }

  /** Notes something beside the rules. */
  public CompletableFuture<?> set(String field, String value) {
    return guarded(new Guard(key(), "", ""), List.of("HSET", key(), field, value));
  }

  CompletableFuture<String> get(String field) {
    return ask("HGET", key(), field).thenApply(Reply::text);
  }

  /** Gives a field, after setting it if it is absent. */
  CompletableFuture<String> getOrSet(String field, String value) {
    return get(field)
        .thenCompose(found ->
            found.isEmpty()
                ? guarded(new Guard(key(), field, ""), List.of("HSET", key(), field, value))
                    .thenCompose(_ -> get(field))
                : completedFuture(found));
  }

  public CompletableFuture<?> remove(String field) {
    return ask("HDEL", key(), field);
  }

  public CompletableFuture<Map<String, String>> fields() {
    return ask("HGETALL", key()).thenApply(Reply::textMap);
  }

  CompletableFuture<Glance> glance() {
    return read("vouched")
        .thenApply(fields -> new Glance(Head.parse(fields.get(0)), fields.get(1)));
  }

  CompletableFuture<Edition> fetch() {
    return read("rules")
        .thenApply(fields ->
            new Edition(
                Head.parse(fields.get(0)),
                fields.get(0).isEmpty() ? Rules.NONE : RulesFormat.decode(fields.get(1))));
  }

  /** Gives what tells the server that has this copy from its successors. */
  CompletableFuture<String> serverRun() {
    return ask("INFO", "server")
        .thenApply(info -> {
          Matcher run = RUN_ID.matcher(info.text());
          return run.find() ? run.group(1) : "unknown";
        });
  }

  /** Replaces the edition if the head is as expected, and says whether it was. */
  CompletableFuture<Boolean> write(Head expected, Edition edition, String vouchedFor) {
    List<String> write = new ArrayList<>(List.of("HSET", key(), "format", RulesFormat.VERSION));
    write.addAll(List.of("head", edition.head.text(), "rules", RulesFormat.encode(edition.rules)));
    if (!vouchedFor.isEmpty()) {
      write.addAll(List.of("vouched", vouchedFor));
    }
    return guarded(new Guard(key(), "head", expected.text()), write);
  }

  // These writes must work on a full origin: that is when keys are moved off it, or when a move
  // onto it has to be aborted.
  private CompletableFuture<Boolean> guarded(Guard guard, List<String> write) {
    return guard
        .runEvenIfFull(frame -> courier.ask(HashSlot.of(key()), frame), List.of(write))
        .thenApply(RuleCopy::unlessError)
        .thenApply(reply -> reply.type() == '*');
  }

  /** Gives the head and one more field. */
  private CompletableFuture<List<String>> read(String field) {
    return ask("HMGET", key(), "head", field, "format")
        .thenApply(reply -> {
          List<String> fields = reply.elements().stream().map(Reply::text).toList();
          RuleException.require(
              fields.get(2).isEmpty() || fields.get(2).equals(RulesFormat.VERSION),
              "its rules have a format that this node does not know");
          return fields;
        });
  }

  private CompletableFuture<Reply> ask(String... command) {
    return courier.ask(HashSlot.of(key()), Resp.command(command)).thenApply(RuleCopy::unlessError);
  }

  // A RuleException would tell the sentry that there are rules, and that they cannot be understood.
  private static Reply unlessError(Reply reply) {
    if (reply.isError()) {
      throw new LinkException(reply);
    }
    return reply;
  }
}
