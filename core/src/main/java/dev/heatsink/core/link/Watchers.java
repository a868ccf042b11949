package dev.heatsink.core.link;

import dev.heatsink.core.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Those who wait for a link's next progress. Each is called once, and may ask again meanwhile. */
final class Watchers {
  private List<Watcher> waiting = new ArrayList<>();
  private List<Watcher> spare = new ArrayList<>();

  void add(Watcher watcher) {
    waiting.add(watcher);
  }

  void tellEach(Consumer<Watcher> tell) {
    List<Watcher> told = take();
    for (int i = 0; i < told.size(); i++) {
      tell.accept(told.get(i));
    }
    told.clear();
    spare = told;
  }

  void tellLoss(Reply error) {
    take().forEach(watcher -> watcher.onLost(error));
  }

  private List<Watcher> take() {
    List<Watcher> taken = waiting;
    waiting = spare;
    spare = List.of();
    return taken;
  }
}
