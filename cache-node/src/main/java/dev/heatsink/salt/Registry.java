package dev.heatsink.salt;

import dev.heatsink.core.link.Futures;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Housekeeping;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The list of an origin's salts, for nodes of all tiers. It does not expire with the directory, as
 * a salt may hold adds when every node is gone. It has three copies, far apart in the slots: a salt
 * is published once it is in all, so a node that can read any one knows of it.
 */
final class Registry {
  static final List<String> COPIES =
      Stream.of(1, 3, 5)
          .map(sixths ->
              Housekeeping.RESERVED + HashSlot.tagFor(sixths * HashSlot.COUNT / 6) + ":salts")
          .toList();

  private final Store store;

  Registry(Store store) {
    this.store = store;
  }

  CompletableFuture<?> publish(Salt salt) {
    return Futures.all(
        COPIES.stream().map(copy -> store.run("HSET", copy, salt.generation(), salt.describe())));
  }

  CompletableFuture<?> withdraw(Salt salt) {
    return Futures.all(COPIES.stream().map(copy -> store.run("HDEL", copy, salt.generation())));
  }

  /** Gives the descriptions in the copies that can be read, and fails if none can. */
  CompletableFuture<List<String>> readAll() {
    List<CompletableFuture<List<String>>> copies = COPIES.stream().map(this::read).toList();
    return Futures.all(copies.stream().map(copy -> copy.exceptionally(_ -> List.of())))
        .thenCompose(all ->
            copies.stream().allMatch(CompletableFuture::isCompletedExceptionally)
                ? copies.getFirst()
                : CompletableFuture.completedFuture(
                    all.stream().flatMap(List::stream).distinct().toList()));
  }

  /** Gives the descriptions in each copy, and fails unless all can be read. */
  CompletableFuture<List<List<String>>> readEach() {
    return Futures.all(COPIES.stream().map(this::read));
  }

  /** Gives the descriptions in one copy. */
  CompletableFuture<List<String>> read(String copy) {
    return store
        .run("HVALS", copy)
        .thenApply(all -> all.elements().stream().map(Reply::text).toList());
  }
}
