package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.Origins;
import dev.heatsink.origin.Redirection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a client's errands to their slots' owners, and follows redirections without changing their
 * order. Once one is redirected, the client's next requests wait. When all in flight have been
 * heard of, each slot's redirected errands are sent again, one at a time.
 */
final class Detours {
  private static final int PROMPT_TRIES = 3;
  private static final int MOST_TRIES = 500;
  private static final long PAUSE_MILLIS = 10;

  private final Sessions shared;
  private final Client client;
  private final Legs legs;
  private final Map<Integer, Detour> bySlot = new HashMap<>();
  private final Script.Rights scriptRights = new Script.Rights();
  private int firstTries;

  Detours(Sessions shared, Client client, Legs legs) {
    this.shared = shared;
    this.client = client;
    this.legs = legs;
  }

  boolean isEmpty() {
    return bySlot.isEmpty();
  }

  /** Sends an errand. Its taker gets one reply, which is no redirection. */
  void send(int slot, Errand errand, Consumer<Reply> taker) {
    firstTries++;
    Leg owner = legs.toOwner(slot);
    new Trip(slot, guarded(errand, slot, owner), taker).go(owner);
  }

  private Errand guarded(Errand errand, int slot, Leg owner) {
    Origins realm = shared.realms().get(owner.realm);
    if (errand instanceof Call call && call.spec().isScript() && realm.layout().isCluster()) {
      Command command = legs.parse(call);
      return Script.isGuard(command) ? call : new Script(call, command, slot, scriptRights);
    }
    return errand;
  }

  private void endFirstTry() {
    if (--firstTries == 0 && !bySlot.isEmpty()) {
      List.copyOf(bySlot.values()).forEach(Detour::next);
    }
  }

  private final class Trip implements Consumer<Reply> {
    final int slot;
    final Errand errand;
    final Consumer<Reply> taker;

    @SuppressWarnings("NullAway.Init") // go sets it
    Leg leg;

    @Nullable Redirection redirection;

    /** The reply that a read got out of turn. */
    @Nullable Reply early;

    @Nullable Detour detour;

    Trip(int slot, Errand errand, Consumer<Reply> taker) {
      this.slot = slot;
      this.errand = errand;
      this.taker = taker;
    }

    void go(Leg next) {
      leg = next;
      errand.sendOn(next, this);
    }

    void goAgain() {
      Address target = redirection == null ? null : redirection.target();
      leg = target == null ? legs.toLatestOwner(slot) : legs.to(leg.realm, target);
      leg.lanes.catchUp();
      boolean asked = target != null && is(Redirection.Kind.ASK);
      errand.sendAgainOn(leg, asked ? Call.of(shared, errand.start(), "asking") : null, this);
    }

    /** Answers it, since it cannot be sent again. */
    void giveUp() {
      taker.accept(early == null ? errand.unsettled() : early);
    }

    boolean is(Redirection.Kind kind) {
      return redirection != null && redirection.kind() == kind;
    }

    @Override
    public void accept(Reply reply) {
      redirection =
          reply.isError() && errand.mayBeRedirected() ? leg.redirectionIn(reply, slot) : null;
      Detour own = detour;
      if (own != null) {
        if (redirection == null) {
          own.finishFirst(reply);
        } else {
          errand.onRedirected(own::tryAgain);
        }
        return;
      }
      if (redirection == null && bySlot.isEmpty()) {
        taker.accept(reply);
      } else {
        sort(reply);
      }
      if (redirection == null) {
        endFirstTry();
      } else {
        errand.onRedirected(Detours.this::endFirstTry);
      }
    }

    private void sort(Reply reply) {
      Detour ahead = bySlot.get(slot);
      if (redirection != null) {
        bySlot.computeIfAbsent(slot, Detour::new).add(this);
      } else if (ahead == null) {
        taker.accept(reply);
      } else if (errand.mayWrite()) {
        ahead.overtaken();
        taker.accept(reply);
      } else { // it has to see what those ahead of it will write
        early = reply.copy();
        ahead.add(this);
      }
    }
  }

  /** One slot's errands that are to be sent again, in order. */
  private final class Detour {
    private final int slot;
    private final Deque<Trip> trips = new ArrayDeque<>();
    private int tries;

    Detour(int slot) {
      this.slot = slot;
    }

    void add(Trip trip) {
      trip.detour = this;
      trips.add(trip);
    }

    /**
     * A later write has run here. Only the errands whose keys are all elsewhere can still follow. A
     * MOVED shows no such thing: the slot has come here since.
     */
    void overtaken() {
      for (int left = trips.size(); left > 0; left--) {
        Trip trip = trips.removeFirst();
        // An MGET may have been asked elsewhere for just the keys that had no copies.
        boolean partial = trip.errand instanceof Call call && call.spec().route() == Route.GATHER;
        if (trip.is(Redirection.Kind.ASK) && !partial) {
          trips.addLast(trip);
        } else {
          trip.giveUp();
        }
      }
    }

    void next() {
      if (trips.isEmpty()) {
        bySlot.remove(slot);
      } else {
        trips.getFirst().goAgain();
      }
    }

    void finishFirst(Reply reply) {
      tries = 0;
      trips.removeFirst().taker.accept(reply);
      next();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void tryAgain() {
      if (++tries > MOST_TRIES) {
        Trip trip = trips.removeFirst();
        trip.taker.accept(trip.errand.unsettled());
        next();
      } else if (tries <= PROMPT_TRIES) {
        next();
      } else {
        shared.loop().executor().schedule(this::afterPause, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      }
    }

    private void afterPause() {
      shared.loop().tick();
      next();
      client.resume();
    }
  }
}
