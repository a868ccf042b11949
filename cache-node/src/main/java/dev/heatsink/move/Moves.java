package dev.heatsink.move;

import static dev.heatsink.rules.RuleException.require;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.RuleException;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's orders to move keys, one at a time, and tells how moves stand. Admin loop only. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Moves implements AutoCloseable {
  /** How often {@link #tick} should run. */
  public static final Duration PERIOD = Duration.ofMillis(200);

  /** What a node that may not read the rules calls its links. It has no other way to be seen. */
  public static final String LINK_WITHOUT_RULES = linkName("without-rules");

  private static final Logger LOG = LoggerFactory.getLogger(Moves.class);
  private static final long SILENT_MILLIS = 5000;

  private final Desk desk;
  private final Loop moverLoop;
  private final BiFunction<Loop, NamedOrigin, Dialer> newDialer;
  private final Map<String, NamedOrigin> origins = new LinkedHashMap<>();
  private final Map<List<Object>, Dialer> dialers = new ConcurrentHashMap<>();
  private final Strays strays;
  private final ExecutorService mover =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("heatsink-mover").factory());
  private @Nullable Attempt attempt;
  private @Nullable Future<?> running;
  private boolean shared = true;

  /** The mover's links live on a loop of their own, so that large values hold up no lease. */
  public Moves(
      Desk desk,
      Loop moverLoop,
      List<NamedOrigin> all,
      BiFunction<Loop, NamedOrigin, Dialer> newDialer) {
    this.desk = desk;
    this.moverLoop = moverLoop;
    this.newDialer = newDialer;
    all.forEach(origin -> origins.put(origin.name(), origin));
    strays = new Strays(desk.keeper(), origins, origin -> dialer(desk.admin(), origin));
  }

  /** Returns what a node calls its shared links. */
  public static String linkName(String run) {
    return "heatsink:" + run;
  }

  /** Starts an attempt, or finds the one that is doing the same, and returns its id. */
  public String start(MoveOrder order) {
    if (order.action() == MoveOrder.Action.MOVE || order.action() == MoveOrder.Action.ASSIGN) {
      named(order.to());
    }
    if (attempt != null && running != null && !attempt.progress.over) {
      MoveOrder busy = attempt.order;
      require(
          busy.keys().equals(order.keys()),
          "this node is busy with other keys; see 'heatsink rules'");
      if (busy.action() == order.action() && busy.to().equals(order.to())) {
        attempt.keysPerSecond = order.keysPerSecond().orElse(attempt.keysPerSecond);
        return attempt.id;
      }
      require(
          order.action() == MoveOrder.Action.ABORT,
          "this node is busy with these keys; wait, or --abort");
      attempt.stopped = true;
      running.cancel(true);
    }
    Attempt next = new Attempt(order, desk, this::open, strays);
    attempt = next;
    shared = false;
    running = mover.submit(() -> run(next));
    return next.id;
  }

  public void tick() {
    strays.tick();
    Move move = attempt == null ? null : desk.keeper().rules().move(attempt.order.keys());
    if (attempt != null && move != null && !shared && attempt.progress.claimed) {
      JsonObject progress = attempt.progress.json().put("at", System.currentTimeMillis());
      shared = progress.getBoolean("over");
      if (move.mover().isEmpty() || move.mover().equals(attempt.id)) {
        desk.keeper().arbiter().set(progressField(move), progress.encode());
      }
    }
  }

  /** Returns how this node's last attempt stands, or null if it has made none. */
  public @Nullable JsonObject lastAttempt() {
    return attempt == null ? null : attempt.progress.json().put("id", attempt.id);
  }

  /** Returns how a move stands, given the fields beside the default origin's rules. */
  public JsonObject describe(Move move, Map<String, String> fields) {
    JsonObject progress = progressIn(fields.getOrDefault(progressField(move), "{}"));
    long silent = System.currentTimeMillis() - progress.getLong("at", Long.MAX_VALUE);
    if (move.phase() == Move.Phase.MOVED) {
      progress.put("step", "moved").put("done", 1).putNull("failure");
    } else if (progress.getString("failure") == null
        && (move.mover().isEmpty() || silent > SILENT_MILLIS)) {
      progress.put("failure", "its mover has stopped");
    }
    progress.remove("at");
    progress.remove("over");
    return progress.put("strayWrites", strays.count(move, fields));
  }

  /** Returns the key of a move's last stray write, with one char for each byte, or nothing. */
  public String lastStrayKey(Move move) {
    return strays.lastKey(move);
  }

  public long strayWrites() {
    return strays.total();
  }

  @Override
  public void close() {
    if (attempt != null) {
      attempt.stopped = true;
    }
    mover.shutdownNow();
    dialers.values().forEach(Dialer::close);
  }

  private static void run(Attempt attempt) {
    try {
      attempt.run();
    } catch (RuleException failure) {
      attempt.progress.failure = failure.getMessage();
      LOG.warn("An order to move keys has failed: {}", failure.getMessage());
    } catch (RuntimeException | OutOfMemoryError failure) {
      attempt.progress.failure = failure.toString();
      LOG.error("An order to move keys has failed", failure);
    } finally {
      attempt.progress.over = true;
    }
  }

  private Site open(String name, String linkName) {
    NamedOrigin origin = named(name);
    return new Site(origin, moverLoop, dialer(moverLoop, origin), linkName);
  }

  private NamedOrigin named(String name) {
    NamedOrigin origin = origins.get(name);
    if (origin == null) {
      throw new RuleException(
          "this node has no origin of that name, only "
              + String.join(", ", origins.keySet())
              + "; add it to every node's origins");
    }
    return origin;
  }

  private Dialer dialer(Loop loop, NamedOrigin origin) {
    return dialers.computeIfAbsent(
        List.of(loop, origin.name()), _ -> newDialer.apply(loop, origin));
  }

  private static JsonObject progressIn(String text) {
    try {
      return new Progress().json().mergeIn(new JsonObject(text));
    } catch (DecodeException damaged) {
      return new Progress().json();
    }
  }

  private static String progressField(Move move) {
    return "progress:" + move.id();
  }
}
