package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.Lease;
import dev.heatsink.origin.Origin;
import dev.heatsink.origin.SharedLink;
import io.netty.buffer.ByteBufUtil;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each of a client's requests down one of two lanes: the shared link, through the {@link
 * Sequencer}, or a link of its {@linkplain OwnLane own}. Only one lane has requests in flight at a
 * time, which keeps their order.
 */
final class Lanes {
  /** The least that an origin can be set to accept. It hangs up on more, so that is not shared. */
  private static final int MOST_SHARED_BYTES = 1_000_000;

  private final Sessions shared;
  private final Origin origin;
  private final Client client;
  private final Login login;
  private @Nullable Sequencer sequencer;
  private Identity sequencerIdentity = Identity.ANONYMOUS;
  private @Nullable OwnLane own;
  private boolean lastWasOwn;
  private boolean hasWritten;
  private boolean connecting;
  private boolean abandoned;

  // The requests that were waiting when a link could not be made all get its error.
  private @Nullable LinkException failure;
  private long failUntil;

  Lanes(Sessions shared, Client client, Login login) {
    this.shared = shared;
    this.origin = shared.origin();
    this.client = client;
    this.login = login;
  }

  void onArrival() {
    if (sequencer != null) {
      sequencer.onArrival();
    }
  }

  /** Takes a request, or returns false and resumes the client when it is worth offering again. */
  boolean submit(Command command, Spec spec, long start, int window) {
    if (own != null && own.isOver()) {
      own = null;
    }
    if (connecting || inFlight() >= window) {
      return false;
    }
    Route route = spec.route();
    if ((route == Route.QUIT || route == Route.HANG_UP) && (own == null || !own.isTunnel())) {
      return inFlight() == 0 && quit(route);
    }
    boolean shareable =
        spec.isShared()
            && login.isAdmitted()
            && command.size() <= MOST_SHARED_BYTES
            && (own == null || !own.claimsNext());
    boolean taken = shareable ? share(command, spec, start) : sendAlone(command, spec, start);
    hasWritten |= taken && spec.mayWrite();
    return taken;
  }

  int inFlight() {
    return sharedInFlight() + (own == null ? 0 : own.inFlight());
  }

  /** Returns the start of the oldest request in flight; there must be one. */
  long oldestStart() {
    if (own != null && own.inFlight() > 0) {
      return own.oldestStart();
    }
    return sequencer == null ? 0 : sequencer.oldestStart();
  }

  /** Notes that no more requests can be submitted for now. */
  void rest(boolean clientBackedUp) {
    if (own != null && !own.isOver()) {
      own.setClientBackedUp(clientBackedUp);
    }
    if (sequencer != null) {
      sequencer.rest();
    }
  }

  /** Notes that the last request has been submitted, and returns whether all are finished. */
  boolean endInput() {
    if (own == null || own.isOver()) {
      return inFlight() == 0;
    }
    own.endInput();
    return inFlight() == 0 && !own.isTunnel();
  }

  /** Notes that the client sends no more, although some of its requests are still waiting. */
  void endInputEarly() {
    if (own != null && !own.isOver()) {
      own.endInputIfBlocked();
    }
  }

  void abandon() {
    abandoned = true;
    if (own != null) {
      own.abandon();
    }
  }

  private int sharedInFlight() {
    return sequencer == null ? 0 : sequencer.inFlight();
  }

  private boolean quit(Route route) {
    if (route == Route.QUIT) {
      ByteBufUtil.writeAscii(client.out(), "+OK\r\n");
    }
    client.close();
    return true;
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

  private void useShared(SharedLink link) {
    sequencerIdentity = login.identity();
    sequencer = new Sequencer(shared.loop(), link, shared.warmth(), client);
  }

  private void useOwn(Lease lease) {
    own = new OwnLane(shared, client, login, lease);
    if (abandoned) {
      own.abandon();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private <T> void connect(CompletableFuture<T> link, Consumer<T> use) {
    connecting = true;
    link.whenComplete(
        (made, thrown) -> {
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
    error.writeTo(client.out());
    client.answered(start, spec, error.size());
    // Going on after a failed MULTI or SELECT would run the next commands in the wrong state.
    if (failure.isDenial() || spec.route().changesConnection()) {
      client.close();
    }
    return true;
  }
}
