package dev.heatsink.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.origin.Origin;
import dev.heatsink.rules.KeyMap;
import dev.heatsink.rules.RuleCopy;
import dev.heatsink.salt.Salts;
import dev.heatsink.steer.Steering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what an {@link OwnLane}'s replies need before a client may see them. Some take further
 * commands on the link, and in a transaction they apply to elements of EXEC's reply.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Amendments {
  /** Turns a reply that is no error into the client's. It fails only if the link is lost. */
  interface Amendment {
    CompletableFuture<Reply> apply(Reply reply);
  }

  private static final Set<String> AMENDED =
      Set.of(
          "keys", "scan", "clusterscan", "dbsize", "randomkey", "info", "hello", "wait", "waitaof");
  private static final String MARKER = Housekeeping.RESERVED + "wait";
  private static final byte[] RANDOMKEY = Resp.command("RANDOMKEY");

  /** If a client's key is there, one of these all but certainly finds it. */
  private static final int RANDOM_TRIES = 64;

  private final Disguise disguise;
  private final Salts salts;
  private final List<String> ruleKeys;
  private final Steering steering;
  private final Origin origin;
  private final Login login;
  private final Link link;
  private final Transaction transaction;

  /** By place in the open transaction. */
  private Map<Integer, Amendment> queued = new HashMap<>();

  /**
   * How many of the node's keys are there, to be asked straight after the next command that runs.
   */
  private @Nullable CompletableFuture<Long> hidden;

  private boolean queueing;

  Amendments(Sessions shared, Origin origin, Login login, Link link, Transaction transaction) {
    disguise = new Disguise(shared.ring());
    salts = shared.salts();
    boolean ruled = shared.realms().size() > 1 || shared.warden().map() != KeyMap.NONE;
    ruleKeys = ruled ? RuleCopy.ALL_KEYS : List.of();
    steering = shared.steering();
    this.origin = origin;
    this.login = login;
    this.link = link;
    this.transaction = transaction;
  }

  /** Returns whether a command must find the link idle, so that its transaction is known. */
  static boolean concern(Spec spec) {
    return AMENDED.contains(spec.name());
  }

  /**
   * Prepares for a command that is about to be enqueued, and returns its amendment if it has one.
   *
   * @param hasWritten whether the client may have written on any link before
   * @param kept whether the client will keep the link
   */
  @Nullable Amendment of(Spec spec, boolean hasWritten, boolean kept) {
    queueing = transaction.isQueueing();
    Amendment amendment =
        switch (spec.name()) {
          case "keys" -> reply -> completedFuture(disguise.keys(reply));
          case "scan" -> reply -> completedFuture(disguise.page(reply));
          // Its cursor goes by the origin's slots, so no other node would give what this left out.
          case "clusterscan" -> reply -> completedFuture(new Disguise(null).page(reply));
          case "info" -> reply -> completedFuture(disguise.info(reply));
          case "hello" -> reply -> completedFuture(disguise.hello(reply, kept));
          case "randomkey" -> this::randomKey;
          case "dbsize" -> size();
          case "wait", "waitaof" -> hasWritten && !queueing ? writeMarker() : null;
          default -> followTransaction(spec.name());
        };
    if (amendment != null && queueing) {
      queued.put(transaction.size(), amendment);
      return null;
    }
    return amendment;
  }

  /** Follows {@link #of}, once the command has been enqueued. */
  void sent() {
    CompletableFuture<Long> wanted = hidden;
    if (wanted != null && !queueing && queued.isEmpty()) {
      hidden = null;
      Futures.all(ownKeys().map(this::count))
          .thenAccept(counts -> wanted.complete(counts.stream().mapToLong(Reply::integer).sum()));
    }
  }

  private @Nullable Amendment followTransaction(String command) {
    Map<Integer, Amendment> all = queued;
    switch (command) {
      case "exec", "discard", "reset" -> {
        queueing = false;
        queued = all.isEmpty() ? all : new HashMap<>();
        return command.equals("exec") && !all.isEmpty() ? reply -> amendAll(reply, all) : null;
      }
      case "flushall", "flushdb", "swapdb" -> {
        if (hidden != null) { // asking after EXEC would be too late
          hidden.complete(ownKeys().filter(this::isExpected).count());
          hidden = null;
        }
      }
      default -> {}
    }
    return null;
  }

  private static CompletableFuture<Reply> amendAll(Reply results, Map<Integer, Amendment> all) {
    if (results.isNil()) {
      return completedFuture(results);
    }
    List<CompletableFuture<Reply>> amended = new ArrayList<>();
    for (Reply result : results.elements()) {
      Amendment amendment = result.isError() ? null : all.get(amended.size());
      amended.add(amendment == null ? completedFuture(result) : amendment.apply(result));
    }
    return Futures.all(amended.stream()).thenApply(Reply::array);
  }

  private Amendment size() {
    if (hidden == null) {
      hidden = new CompletableFuture<>();
    }
    CompletableFuture<Long> own = hidden;
    return size -> own.thenApply(count -> disguise.size(size.integer() - count));
  }

  private Stream<String> ownKeys() {
    return Stream.of(
            List.of(Housekeeping.DIRECTORY_KEY, Steering.KEY), salts.view().ownKeys(), ruleKeys)
        .flatMap(List::stream);
  }

  private CompletableFuture<Reply> count(String key) {
    return link.ask(Resp.command("EXISTS", key))
        .thenApply(count -> count.isError() ? Reply.number(isExpected(key) ? 1 : 0) : count);
  }

  private boolean isExpected(String key) {
    return login.identity().database() == 0
        && origin.shouldHold(key)
        && (steering.isStored() || !key.equals(Steering.KEY));
  }

  private CompletableFuture<Reply> randomKey(Reply key) {
    if (!Disguise.isReserved(key)) {
      return completedFuture(key);
    }
    return Futures.all(Stream.generate(() -> link.ask(RANDOMKEY)).limit(RANDOM_TRIES))
        .thenApply(keys ->
            keys.stream()
                .filter(other -> !Disguise.isReserved(other))
                .findFirst()
                .orElse(Reply.nil('$', login.identity().resp3())));
  }

  /** WAIT counts only its own link's writes, so this link makes one after all the client's. */
  private Amendment writeMarker() {
    CompletableFuture<List<Reply>> written =
        Futures.all(origin.tags().stream().map(tag -> touch(MARKER + tag)));
    return replicas ->
        written.thenApply(replies ->
            replies.stream().allMatch(Reply::isError)
                ? Reply.error(
                    "ERR Heatsink must write %s before it can wait, and got: %s"
                        .formatted(MARKER, replies.getFirst().text()))
                : replicas);
  }

  private CompletableFuture<Reply> touch(String key) {
    CompletableFuture<Reply> written = link.ask(Resp.command("SET", key, "", "PX", "1000"));
    link.send(Resp.command("DEL", key), Receiver.NOBODY);
    return written;
  }
}
