package dev.heatsink.core.link;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Gives up on a link that owes a reply for too long. One timer serves all its commands. */
final class Silence {
  /** Stands for the start of the silence when no reply is owed. */
  static final long NOTHING_OWED = -1;

  private final Loop loop;
  private final Duration timeout;
  private final LongSupplier since;
  private final Consumer<String> giveUp;
  private @Nullable Future<?> check;

  /** {@code since} gives the time from which the origin has owed a reply and sent nothing. */
  Silence(Loop loop, Duration timeout, LongSupplier since, Consumer<String> giveUp) {
    this.loop = loop;
    this.timeout = timeout;
    this.since = since;
    this.giveUp = giveUp;
  }

  void expectReply() {
    if (check == null) {
      checkIn(timeout.toNanos());
    }
  }

  void stop() {
    if (check != null) {
      check.cancel(false);
    }
  }

  private void checkIn(long nanos) {
    check = loop.executor().schedule(this::check, nanos, TimeUnit.NANOSECONDS);
  }

  private void check() {
    check = null;
    long now = loop.tick();
    long began = since.getAsLong();
    if (began == NOTHING_OWED) {
      return;
    }
    long left = began + timeout.toNanos() - now;
    if (left > 0) {
      checkIn(left);
    } else {
      giveUp.accept("no reply for " + timeout.toMillis() + " ms");
    }
  }
}
