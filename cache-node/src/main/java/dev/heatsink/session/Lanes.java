package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.heat.HugeKeys;
import dev.heatsink.origin.Lease;
import dev.heatsink.origin.Origin;
import dev.heatsink.origin.SharedLink;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each of a client's requests down one of two lanes: the shared link, through the {@link
 * Sequencer}, or a link of its {@linkplain OwnLane own}. Only one lane has requests in flight at a
 * time, which keeps their order.
 */
final class Lanes implements Dispatcher {
  /** The least that an origin can be set to accept. It hangs up on more, so that is not shared. */
  private static final int MOST_SHARED_BYTES = 1_000_000;

  private final Sessions shared;
  private final Origin origin;
  private final Client client;
  private final Login login;
  private final HugeKeys hugeKeys;
  private @Nullable Sequencer sequencer;
  private @Nullable Congestion congestion;
  private Identity sequencerIdentity = Identity.ANONYMOUS;
  private @Nullable OwnLane own;
  private @Nullable Identity askedAs;
  private long lastDiverted = -1;
  private boolean lastWasOwn;
  private boolean hasWritten;
  private boolean connecting;
  private boolean abandoned;

  // The requests that were waiting when a link could not be made all get its error.
  private @Nullable LinkException failure;
  private long failUntil;

  Lanes(Sessions shared, Origin origin, Client client, Login login) {
    this.shared = shared;
    this.origin = origin;
    this.client = client;
    this.login = login;
    hugeKeys = shared.heat().hugeKeys();
  }

  @Override
  public boolean fitsOrigin() {
    return origin.isWholeOrigin();
  }

  @Override
  public void catchUp() {
    lastWasOwn = true;
  }

  /** Ends what the client has left on its own link. Nothing may be in flight. */
  void reset() {
    catchUp();
    if (own != null) {
      own.abandon();
    }
  }

  @Override
  public void onArrival() {
    if (sequencer != null) {
      sequencer.onArrival();
      if (login.isSdk()) { // it spends its own staleness, so it must get none here
        sequencer.catchUp();
      }
    }
  }

  @Override
  public boolean submit(Command command, Spec spec, long start, int window) {
    if (own != null && own.isOver()) {
      own = null;
    }
    if (connecting || inFlight() >= window) {
      return false;
    }
    boolean shareable =
        spec.isShared()
            && login.isAdmitted()
            && command.size() <= MOST_SHARED_BYTES
            && (own == null || !own.claimsNext())
            && !isDiverted(command, spec, start);
    boolean taken = shareable ? share(command, spec, start) : sendAlone(command, spec, start);
    hasWritten |= taken && spec.mayWrite();
    return taken;
  }

  @Override
  public boolean refuse(Reply error, Spec spec, long start) {
    if (own != null && !own.isOver()) {
      return own.refuse(error, spec, start);
    }
    client.answer(start, spec, error);
    return true;
  }

  @Override
  public boolean isPlain() {
    return own == null || own.isOver() || !own.claimsNext();
  }

  @Override
  public boolean isInTransaction() {
    return !isPlain() && !isTunnel();
  }

  @Override
  public boolean isTunnel() {
    return own != null && own.isTunnel();
  }

  @Override
  public int inFlight() {
    return sharedInFlight() + (own == null ? 0 : own.inFlight());
  }

  @Override
  public long neededFrom(long cursor) {
    if (own != null && own.inFlight() > 0) {
      return own.oldestStart();
    }
    return sequencer == null || sequencer.inFlight() == 0 ? cursor : sequencer.oldestStart();
  }

  @Override
  public void rest(boolean clientBackedUp) {
    if (own != null && !own.isOver()) {
      own.setClientBackedUp(clientBackedUp);
    }
    if (sequencer != null) {
      sequencer.rest();
    }
  }

  @Override
  public boolean endInput() {
    if (own == null || own.isOver()) {
      return inFlight() == 0;
    }
    own.endInput();
    return inFlight() == 0 && !own.isTunnel();
  }

  @Override
  public void endInputEarly() {
    if (own != null && !own.isOver()) {
      own.endInputIfBlocked();
    }
  }

  @Override
  public void abandon() {
    abandoned = true;
    if (own != null) {
      own.abandon();
    }
  }

  // A request that had to wait is offered again, and keeps its lane unless that cannot be had.
  private boolean isDiverted(Command command, Spec spec, long start) {
    if (start != lastDiverted && hugeKeys.diverts(command, spec)) {
      lastDiverted = start;
    }
    return start == lastDiverted && start >= failUntil;
  }

  private int sharedInFlight() {
    return sequencer == null ? 0 : sequencer.inFlight();
  }

  private boolean share(Command command, Spec spec, long start) {
    if (own != null) {
      if (own.inFlight() > 0) {
        return false;
      }
      own.keepAlive();
    }
    if (sequencer == null || !sequencer.isOpen() || (lastWasOwn && hasNewIdentity())) {
      if (sharedInFlight() > 0) {
        return false; // the lost link has yet to fail them
      }
      sequencer = null;
      if (start >= failUntil) {
        connect(origin.shared(login.identity()), this::useShared);
      }
    }
    if (sequencer == null) {
      return fail(spec, start);
    }
    if (congestion != null && congestion.holdsBack(sequencer.inFlight() > 0)) {
      return false;
    }
    if (lastWasOwn) {
      lastWasOwn = false;
      sequencer.catchUp();
    }
    return sequencer.submit(command, spec, start);
  }

  private boolean hasNewIdentity() {
    return !sequencerIdentity.equals(login.identity());
  }

  private boolean sendAlone(Command command, Spec spec, long start) {
    if (sharedInFlight() > 0) {
      return false;
    }
    if (needsRecognition(spec) && inFlight() == 0 && start >= failUntil) {
      Identity identity = login.identity();
      connect(origin.recognise(identity), _ -> askedAs = identity);
    }
    if (needsRecognition(spec)) {
      return inFlight() == 0 && fail(spec, start);
    }
    if (own == null && start >= failUntil) {
      connect(
          login.isAdmitted() ? origin.borrow(login.identity()) : origin.borrowNew(), this::useOwn);
    }
    if (own == null) {
      return fail(spec, start);
    }
    lastWasOwn = true;
    return own.submit(command, spec, start, hasWritten);
  }

  // On one member of a cluster, KEYS or FLUSHALL would quietly do part of its job.
  private boolean needsRecognition(Spec spec) {
    return !origin.isRecognised()
        && spec.route() != Route.LOGIN
        && !login.identity().equals(askedAs);
  }

  private void useShared(SharedLink link) {
    sequencerIdentity = login.identity();
    sequencer = new Sequencer(shared.loop(), link, shared.warmth(), client);
    congestion = new Congestion(link.link(), client);
  }

  private void useOwn(Lease lease) {
    own = new OwnLane(shared, origin, client, login, lease);
    if (abandoned) {
      own.abandon();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private <T> void connect(CompletableFuture<T> link, Consumer<T> use) {
    connecting = true;
    link.whenComplete((made, thrown) -> {
      connecting = false;
      if (thrown == null) {
        use.accept(made);
      } else {
        failure = LinkException.from(thrown);
        failUntil = client.received();
      }
      client.resume();
    });
  }

  /** Answers a request that has no link, unless one is still being made. */
  private boolean fail(Spec spec, long start) {
    if (connecting || failure == null) {
      return false;
    }
    Reply error = failure.reply();
    client.answer(start, spec, error);
    // Going on after a failed MULTI or SELECT would run the next commands in the wrong state.
    if (failure.isDenial()) {
      client.close();
    } else if (spec.route().changesConnection()) {
      client.loseState(error);
    }
    return true;
  }
}
