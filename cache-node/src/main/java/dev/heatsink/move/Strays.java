package dev.heatsink.move;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.KeyMap;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.RuleKeeper;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the writes that go straight to the old origin of keys that have moved. Every node watches,
 * so that the count outlives the mover. The admin loop owns it, but any thread may use the counts.
 */
@SuppressWarnings("FutureReturnValueIgnored") // the next tick replaces a link that has failed
final class Strays {
  private static final Logger LOG = LoggerFactory.getLogger(Strays.class);
  private static final int MOST_UNANSWERED = 10_000;

  private record Post(Move move, Address primary) {}

  private final RuleKeeper keeper;
  private final Map<String, NamedOrigin> origins;
  private final Function<NamedOrigin, Dialer> dialers;
  private final Map<Post, CompletableFuture<Link>> links = new HashMap<>();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private final Map<String, String> lastKeys = new ConcurrentHashMap<>();
  private final Map<String, Long> stored = new HashMap<>();

  Strays(
      RuleKeeper keeper, Map<String, NamedOrigin> origins, Function<NamedOrigin, Dialer> dialers) {
    this.keeper = keeper;
    this.origins = origins;
    this.dialers = dialers;
  }

  /** Watches the old origins that there are now, and shares the counts. */
  void tick() {
    Set<Post> wanted = new HashSet<>();
    for (Move move : keeper.rules().moves()) {
      NamedOrigin old = origins.get(move.from());
      if (move.phase() == Move.Phase.MOVED && old != null) {
        for (Address primary : old.layout().primaries()) {
          Post post = new Post(move, primary);
          wanted.add(post);
          links.computeIfAbsent(post, _ -> watch(post, old));
        }
        share(move);
      }
    }
    for (Post post : List.copyOf(links.keySet())) {
      CompletableFuture<Link> link = links.getOrDefault(post, new CompletableFuture<>());
      if (!wanted.contains(post) || Failures.isOver(link)) {
        links.remove(post);
        link.thenAccept(open -> open.close("the move has ended"));
      }
    }
  }

  /** Returns whether every primary of a move's old origin announces its writes to this node. */
  boolean isWatching(Move move) {
    Move flipped = keeper.rules().move(move.keys());
    NamedOrigin old = origins.get(move.from());
    return flipped != null
        && flipped.from().equals(move.from())
        && old != null
        && old.layout().primaries().stream()
            .map(primary -> links.get(new Post(flipped, primary)))
            .allMatch(link -> link != null && link.isDone() && !Failures.isOver(link));
  }

  void note(Move move, String key) {
    lastKeys.put(field(move), key);
    if (counts.merge(field(move), 1L, Long::sum) == 1) {
      LOG.warn(
          "A client writes straight to origin '{}', whose keys have moved; see 'heatsink rules'",
          move.from());
    }
  }

  /** Returns a move's count, given the fields beside the default origin's rules. */
  long count(Move move, Map<String, String> fields) {
    String shared = fields.getOrDefault(field(move), "");
    return Math.max(
        counts.getOrDefault(field(move), 0L),
        shared.matches("\\d{1,18}") ? Long.parseLong(shared) : 0);
  }

  /** Returns the key of the last such write that this node has seen, or nothing. */
  String lastKey(Move move) {
    return lastKeys.getOrDefault(field(move), "");
  }

  /** Returns all that this node has counted. */
  long total() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  private void share(Move move) {
    Long count = counts.get(field(move));
    if (count != null && !count.equals(stored.put(field(move), count))) {
      keeper.arbiter().set(field(move), count.toString());
    }
  }

  /** Completes once the primary has answered the request to announce its writes. */
  private CompletableFuture<Link> watch(Post post, NamedOrigin old) {
    KeyMap map = keeper.map();
    Predicate<String> keys = map.keysOf(post.move);
    return dialers
        .apply(old)
        .dial(post.primary, new Identity(old.uri().credentials(), 0, true))
        .thenApply(Handshake::link)
        .thenCompose(link -> {
          link.onPush(push -> announced(post.move, keys, link, push));
          String prefix = post.move.keys().commonPrefix();
          return link.ask(Resp.command("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", prefix))
              .thenApply(answer -> closedIfRefused(link, answer));
        });
  }

  private static Link closedIfRefused(Link link, Reply answer) {
    if (answer.isError()) {
      link.close("tracking was refused");
    }
    return link;
  }

  // The old keys go on expiring, which is announced too. A write leaves its key there.
  private void announced(Move move, Predicate<String> keys, Link link, Reply push) {
    for (Reply key : push.elements().get(1).elements()) {
      String name = key.text(); // the push holds only during this call
      if (keys.test(name) && link.enqueued() - link.answered() < MOST_UNANSWERED) {
        link.send(
            Resp.command("EXISTS", name),
            (_, found) -> {
              if (found.integer() == 1 && isStill(move)) {
                note(move, name);
              }
            });
      }
    }
  }

  private boolean isStill(Move move) {
    return move.equals(keeper.rules().move(move.keys()));
  }

  private static String field(Move move) {
    return "strays:" + move.from() + ":" + move.id();
  }
}
