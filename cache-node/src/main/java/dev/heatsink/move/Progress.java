package dev.heatsink.move;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** How an attempt is going. Only the mover's thread writes it, and the admin loop reads it. */
final class Progress {
  volatile String step = "checking";

  /** The share of the step that is done, or -1 if that is unknown. */
  volatile double done = -1;

  volatile long copied;
  volatile long verified;

  /** How many changed keys there were to copy again, at the last look. */
  volatile long lag;

  volatile long mismatches;
  volatile long pauseMillis;
  volatile @Nullable String failure;
  volatile boolean claimed;
  volatile boolean over;
  final List<String> notes = new CopyOnWriteArrayList<>();

  void begin(String next) {
    step = next;
    done = -1;
  }

  JsonObject json() {
    return new JsonObject()
        .put("over", over) // read first: once it is true, the other fields are final
        .put("step", step)
        .put("done", done)
        .put("copied", copied)
        .put("verified", verified)
        .put("lag", lag)
        .put("mismatches", mismatches)
        .put("pauseMillis", pauseMillis)
        .put("notes", List.copyOf(notes))
        .put("failure", failure);
  }
}
