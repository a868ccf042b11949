package dev.heatsink.embedded;

import dev.heatsink.core.resp.Key;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts invalidations in one connection's output in Redis's order: at once, and so before any later
 * reply, unless the connection's own command is running, whose reply comes first.
 */
final class Invalidations {
  private final Replies replies;
  private List<Runnable> held = new ArrayList<>();
  private boolean commandRunning;

  /** Whether the last thing in the output says to drop everything. */
  private boolean everythingDropped;

  Invalidations(Replies replies) {
    this.replies = replies;
  }

  void add(Key key) {
    push(() -> {
      replies.array(1);
      replies.bulk(key.bytes());
    });
  }

  void addEverything() {
    // Flushes need no registration, so repeats would pile up for a client that has stopped reading.
    if (!(everythingDropped && replies.isBackedUp())) {
      push(replies::nil);
      everythingDropped = !commandRunning;
    }
  }

  void beforeCommand() {
    commandRunning = true;
    everythingDropped = false;
  }

  void afterReply() {
    commandRunning = false;
    if (!held.isEmpty()) {
      held.forEach(this::push);
      held = new ArrayList<>();
    }
  }

  void send() {
    replies.flush();
  }

  private void push(Runnable writeKeys) {
    if (commandRunning) {
      held.add(writeKeys);
    } else if (replies.isResp3()) { // RESP2 has no pushes, and Redis then stays silent too
      replies.push(2);
      replies.bulk("invalidate");
      writeKeys.run();
    }
  }
}
