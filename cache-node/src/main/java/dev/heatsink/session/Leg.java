package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.Origin;
import dev.heatsink.origin.Origins;
import dev.heatsink.origin.Redirection;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a client's traffic that goes to one of several primaries. To its {@link Lanes} it is
 * a client like any other, so copies, combining and order work as they do with a lone server.
 */
final class Leg implements Client {
  private record Part(long start, Call call, Consumer<Reply> taker) {}

  final Lanes lanes;
  final Origin origin;
  final int realm;

  /** Whether it is in line for {@link #advance}. */
  boolean due;

  /** Whether a WATCH depends on its link. */
  boolean watching;

  /** Whether a WAIT has to count its primary's replicas. */
  boolean written;

  private final Origins origins;
  private final Legs legs;
  private final Client client;
  private final Deque<Part> unsent = new ArrayDeque<>();
  private final Deque<Part> inFlight = new ArrayDeque<>();
  private long lastStart = -1;
  private boolean resetting;

  Leg(Sessions shared, Origin origin, int realm, Legs legs, Client client, Login login) {
    this.origin = origin;
    this.realm = realm;
    origins = shared.realms().get(realm);
    this.legs = legs;
    this.client = client;
    lanes = new Lanes(shared, origin, this, login);
  }

  Address address() {
    return origin.address();
  }

  /** Returns the redirection in one of its replies, if it is one. */
  @Nullable Redirection redirectionIn(Reply reply, int slot) {
    return origins.redirectionIn(reply, address(), KeySlots.withinRealm(slot));
  }

  /** Queues a command. Its reply holds only while {@code taker} has it. */
  void send(Call call, Consumer<Reply> taker) {
    lastStart = Math.max(lastStart + 1, call.start()); // unique, and comparable with received()
    written |= call.spec().writes() || call.spec().route() == Route.KEEP;
    unsent.add(new Part(lastStart, call, taker));
    legs.schedule(this);
  }

  /** Ends what the client has left on this primary, before anything more is sent. */
  void reset() {
    watching = false;
    resetting = true;
    legs.schedule(this);
  }

  void abandon() {
    unsent.clear();
    inFlight.clear();
    lanes.abandon();
  }

  /** Submits as many commands as can go now. */
  void advance() {
    if (resetting) {
      resetting = false;
      lanes.reset();
    }
    while (!unsent.isEmpty() && !legs.isAbandoned()) {
      Part part = unsent.removeFirst();
      inFlight.addLast(part); // first, as it may be answered at once
      Command command = legs.parse(part.call);
      if (!lanes.submit(command, part.call.spec(), part.start, Integer.MAX_VALUE)) {
        rewindTo(part.start);
        return;
      }
    }
  }

  @Override
  public ByteBuf out() {
    return legs.scratch();
  }

  @Override
  public boolean speaksResp3() {
    return client.speaksResp3();
  }

  @Override
  public long received() {
    return Math.max(client.received(), lastStart + 1);
  }

  @Override
  public void answered(long start, Spec spec, int replyBytes) {
    answer(start, spec, legs.takeScratch());
  }

  @Override
  public void answer(long start, Spec spec, Reply reply) {
    Part part = inFlight.poll();
    if (part != null) { // or else the client has left
      part.taker.accept(reply);
    }
  }

  @Override
  public void rewindTo(long start) {
    while (!inFlight.isEmpty() && inFlight.getLast().start >= start) {
      unsent.addFirst(inFlight.removeLast());
    }
  }

  @Override
  public void resume() {
    legs.schedule(this);
    client.resume();
  }

  @Override
  public void push(Reply message) {} // it would be news of one primary, which the client cannot see

  /** The rest of a transaction must not go out on another link, where it would run by itself. */
  @Override
  public void loseState(Reply error) {
    if (watching || !inFlight.isEmpty()) {
      client.close();
      return;
    }
    while (!unsent.isEmpty()) {
      unsent.removeFirst().taker.accept(error);
    }
    client.resume();
  }

  @Override
  public void close() {
    client.close();
  }
}
