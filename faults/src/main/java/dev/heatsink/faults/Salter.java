package dev.heatsink.faults;

import dev.heatsink.faults.client.Keys;
import dev.heatsink.faults.client.Pace;
import dev.heatsink.faults.stage.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Keeps a round's totals salted through any node, and now and then folds one. */
final class Salter {
  private final List<Node> nodes;
  private final Keys keys;
  private final Dice dice;
  private final AtomicInteger splits = new AtomicInteger();

  Salter(List<Node> nodes, Keys keys, Dice dice) {
    this.nodes = nodes;
    this.keys = keys;
    this.dice = dice;
  }

  /** Returns how many salts have been opened. */
  int splits() {
    return splits.get();
  }

  // It also asks for salts that exist, as it cannot know which the faults have ended.
  void run(BooleanSupplier going) {
    Map<String, CompletableFuture<?>> orders = new HashMap<>();
    while (going.getAsBoolean()) {
      for (String key : keys.totalKeys()) {
        CompletableFuture<?> last = orders.get(key);
        if (last == null || last.isDone()) {
          Node node = dice.any(nodes);
          orders.put(key, last != null && dice.oneIn(20) ? node.fold(key) : salt(node, key));
        }
      }
      Pace.forMillis(400);
    }
  }

  private CompletableFuture<?> salt(Node node, String key) {
    return node.salt(key, dice.between(2, 4)).thenApply(salted -> splits.addAndGet(salted ? 1 : 0));
  }
}
