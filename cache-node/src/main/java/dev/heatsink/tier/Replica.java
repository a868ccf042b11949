package dev.heatsink.tier;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.tier.Directory.Head;
import dev.heatsink.tier.Directory.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's copy of the directory. It takes only later versions, and puts its own back when the
 * origin has lost or damaged them, so its version never goes back. The admin loop owns it, and runs
 * one operation at a time.
 */
final class Replica {
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
  private static final int TRIES = 4;

  private final Directory directory;
  private final Consumer<Edition> listener;
  private Head head = Head.NONE;
  private Edition edition = Edition.NONE;
  private Stored stored = new Stored(Head.NONE, null, false);

  /** The listener gets each edition that this one replaces. */
  Replica(Directory directory, Consumer<Edition> listener) {
    this.directory = directory;
    this.listener = listener;
  }

  Edition edition() {
    return edition;
  }

  long version() {
    return head.version();
  }

  /** Fetches the edition, unless the head that was just seen is this one's. */
  CompletableFuture<?> follow(Head seen) {
    if (!seen.equals(head) || seen.equals(Head.NONE)) {
      return fetch();
    }
    stored = new Stored(head, edition, false);
    return completedFuture(null);
  }

  /**
   * Changes the directory by compare-and-set, and says whether that was done; others may keep
   * getting there first. Nothing is written if the origin already has the result.
   */
  CompletableFuture<Boolean> amend(UnaryOperator<Edition> change) {
    return amend(change, TRIES);
  }

  private CompletableFuture<Boolean> amend(UnaryOperator<Edition> change, int tries) {
    Edition next = change.apply(edition);
    if (next.equals(edition) && stored.head().equals(head) && !stored.damaged()) {
      return completedFuture(true);
    }
    if (tries == 0) {
      return completedFuture(false);
    }
    Head nextHead = Head.of(Math.max(head.version(), stored.head().version()) + 1);
    return directory
        .publish(stored.head(), nextHead, next, goneFrom(next))
        .thenCompose(won -> {
          if (!won) {
            return fetch().thenCompose(_ -> amend(change, tries - 1));
          }
          take(new Stored(nextHead, next, false));
          return completedFuture(true);
        });
  }

  private Set<String> goneFrom(Edition next) {
    Set<String> gone = new HashSet<>(edition.ids());
    gone.addAll(stored.edition() == null ? List.of() : stored.edition().ids());
    next.ids().forEach(gone::remove);
    return gone;
  }

  CompletableFuture<?> fetch() {
    return directory.fetch().thenAccept(this::take);
  }

  private void take(Stored found) {
    if (found.damaged() && !stored.damaged()) {
      LOG.warn("The tier's directory is damaged; this node will write it anew");
    }
    stored = found;
    if (found.edition() != null && found.head().version() > head.version()) {
      Edition before = edition;
      head = found.head();
      edition = found.edition();
      listener.accept(before);
    }
  }
}
