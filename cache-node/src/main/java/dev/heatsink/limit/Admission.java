package dev.heatsink.limit;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a connection's next request goes ahead, waits or is refused. A request is named
 * by its start in the client's stream of bytes. The connection's loop owns it.
 */
public final class Admission {
  /** Bounds how long one connection keeps the loop from the others. */
  static final int MOST_PER_TURN = 1024;

  /** Keeps the queue on a shared link short, as every tenant's requests wait in it. */
  private static final int OVERLOADED_WINDOW = 64;

  /** After so many refusals a window is served, or the origin would idle while the loop refuses. */
  private static final int MOST_SHED_IN_A_ROW = 32 * OVERLOADED_WINDOW;

  private static final String OVERLOAD =
      "this node is overloaded, and refuses its heaviest tenants";
  private static final Reply OVERLOADED = Allowance.refusalFor(OVERLOAD);

  /** The connection. */
  public interface Applicant {
    /** Returns who it is, or null if it is exempt: it has not logged in. */
    @Nullable Identity payer();

    /** Returns the offset after the last byte received. */
    long received();

    /** Offers the requests that had to wait. */
    void resume();
  }

  private final Limiter limiter;
  private final Loop loop;
  private final Overload overload;
  private final boolean limited;
  private final Applicant client;
  private final Account account;
  private final @Nullable Window window;
  private final Runnable wake = this::wake;

  /** A request that is offered again, after it had to wait or a copy failed it, is not judged. */
  private long admittedThrough = -1;

  // A turn is what the connection submits at one reading of the loop's clock.
  private long turnAt;
  private int takenInTurn;
  private boolean waking;
  private boolean paused;
  private boolean flooding;

  // The backlog is what had arrived when its first request came up, so all of it has waited since.
  private long backlogEnd;
  private long backlogAt;
  private boolean late;
  private boolean afterShared;

  /** Whether this backlog or the one before it was late, and more is waiting. */
  private boolean behind;

  // Of a connection that overload has refused.
  private boolean heavy;
  private int shedInARow;
  private int spared;

  // Why the request at hand is not admitted; neither, if it just has to wait.
  private @Nullable Allowance exceeded;
  private boolean shed;

  Admission(Limiter limiter, Applicant client) {
    this.limiter = limiter;
    this.client = client;
    loop = limiter.loop;
    overload = limiter.overload;
    limited = limiter.allowances.any;
    account = new Account(limiter.allowances);
    window = overload.isPossible() ? new Window(overload.shortWait()) : null;
  }

  /** Returns whether it may refuse anything, and so has to know who the client is. */
  public boolean isJudging() {
    return limited || overload.isPossible();
  }

  /** Returns how many requests may be in flight, which is fewer where overload may refuse some. */
  public int window(int usual) {
    if (window == null) {
      return usual;
    }
    heavy = heavy && overload.isOn(loop.now());
    int most = Math.min(usual, window.size(loop.now()));
    return heavy ? Math.min(most, OVERLOADED_WINDOW) : most;
  }

  /** Returns whether a request may go ahead. If not, {@link #refusal} tells what to do. */
  public boolean admits(Command command, Spec spec, long start) {
    if (start <= admittedThrough) {
      return true;
    }
    long now = loop.now();
    if (now != turnAt) {
      turnAt = now;
      takenInTurn = 0;
      if (start + command.size() <= backlogEnd && now - backlogAt > overload.patience(now)) {
        late = true;
        setBehind(true);
      }
    }
    if (paused || ++takenInTurn > MOST_PER_TURN) {
      return waitForTurn();
    }
    if (start + command.size() > backlogEnd) {
      beginBacklog(now);
    }
    if ((limited || behind) && !judge(command, spec, start, now)) {
      return false;
    }
    admittedThrough = start;
    afterShared = spec.isShared();
    if (!afterShared) { // it may rightly take any time, and what waits for it is not late
      forgetBacklog();
    } else if (window != null) {
      window.sent(start, now);
    }
    return true;
  }

  /**
   * Returns the error for the request that was not admitted, or null if it is to be offered again
   * when the client is resumed. Ask only once all before it are answered.
   */
  public @Nullable Reply refusal() {
    Allowance limit = exceeded;
    if (limit != null && !limiter.pacerOf(limit).mayRefuse(wake)) {
      paused = true;
      flooding = true;
      forgetBacklog();
      return null;
    }
    if (limit == null && !shed) {
      return null;
    }
    if (shed && ++shedInARow == MOST_SHED_IN_A_ROW) {
      shedInARow = 0;
      spared = window(OVERLOADED_WINDOW);
    }
    loop.counters().refusals++;
    loop.counters().lastRefusal = limit == null ? OVERLOAD : limit.reason;
    return limit == null ? OVERLOADED : limit.refusal;
  }

  /**
   * Notes that no more requests can be submitted for now, and returns whether the socket may be
   * read. That of a flood is not until its input has run out, so the rest stays with the client.
   *
   * @param backedUp whether the client is leaving its replies unread. Its waiting then says nothing
   *     of the load, and it may read nothing until it has written all.
   */
  public boolean rest(boolean needsInput, boolean backedUp) {
    if (backedUp || (behind && needsInput)) {
      forgetBacklog();
    }
    flooding &= !needsInput && !backedUp;
    return !flooding;
  }

  public void answered(long start) {
    if (limited) {
      account.settleThrough(start);
    }
    if (window != null) {
      window.answered(start, loop.now());
    }
  }

  /** Frees what the requests that will never be answered hold. */
  public void close() {
    account.settleThrough(Long.MAX_VALUE);
    forgetBacklog();
  }

  private void beginBacklog(long now) {
    setBehind(late);
    late = false;
    backlogEnd = afterShared ? client.received() : 0;
    backlogAt = now;
  }

  private void forgetBacklog() {
    backlogEnd = 0;
    late = false;
    setBehind(false);
  }

  private void setBehind(boolean isBehind) {
    if (isBehind && !behind) {
      overload.fellBehind(loop.now());
    } else if (behind && !isBehind) {
      overload.caughtUp();
    }
    behind = isBehind;
  }

  private boolean judge(Command command, Spec spec, long start, long now) {
    Identity payer = client.payer();
    if (payer == null || spec.route().changesConnection()) {
      return true;
    }
    account.read(command, spec, payer);
    if (!account.namesKey() && (spec.route() == Route.KEEP || spec.name().equals("ping"))) {
      return true;
    }
    shed = behind && overload.refuses(account.tenant(command), now - backlogAt, now);
    heavy |= shed;
    if (shed && spared > 0) {
      spared--;
      shed = false;
    }
    exceeded = shed ? null : account.charge(start, now);
    return !shed && exceeded == null;
  }

  // Scheduled rather than executed, so that the loop reads its sockets first.
  @SuppressWarnings("FutureReturnValueIgnored")
  private boolean waitForTurn() {
    exceeded = null;
    shed = false;
    if (!paused && !waking) {
      waking = true;
      loop.executor().schedule(this::nextTurn, 0, TimeUnit.NANOSECONDS);
    }
    return false;
  }

  private void nextTurn() {
    waking = false;
    turnAt = 0;
    loop.tick();
    client.resume();
  }

  private void wake() {
    paused = false;
    loop.tick();
    client.resume();
  }
}
