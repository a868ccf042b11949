package dev.heatsink.session;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.origin.ClusterMap;
import dev.heatsink.origin.Layout;
import dev.heatsink.origin.Origins;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One client's {@linkplain Leg legs}, and the layout by which it chooses among them. That changes
 * only while nothing is in flight, so two requests for one slot never take different ways at once.
 */
final class Legs {
  private static final int MOST_IDLE_SCRATCH_BYTES = 4096;

  private final Sessions shared;
  private final Origins origins;
  private final Client client;
  private final Login login;
  private final Inbox inbox;
  private final Map<Address, Leg> byAddress = new HashMap<>();
  private final Deque<Leg> due = new ArrayDeque<>();
  private final CommandParser parser = new CommandParser();
  private final Reply view = Reply.of(new byte[0]);
  private ByteBuf scratch = Unpooled.buffer(0);
  private Layout layout;
  private boolean abandoned;

  Legs(Sessions shared, Client client, Login login, Inbox inbox) {
    this.shared = shared;
    this.origins = shared.origins();
    this.client = client;
    this.login = login;
    this.inbox = inbox;
    layout = origins.layout();
  }

  @SuppressWarnings("ReferenceEquality") // an equal layout is never published
  boolean isOutdated() {
    return layout != origins.layout();
  }

  /** Takes up the latest layout. Nothing may be in flight. */
  void update() {
    layout = origins.layout();
    byAddress.values().forEach(leg -> leg.lanes.catchUp());
  }

  /** Returns the leg for a slot, which may be {@link KeySlots#NONE}. */
  Leg toOwner(int slot) {
    return to(slot == KeySlots.NONE ? origins.home().address() : ownerIn(layout, slot));
  }

  /** As {@link #toOwner}, by the latest layout. */
  Leg toLatestOwner(int slot) {
    return slot == KeySlots.NONE ? toOwner(slot) : to(ownerIn(origins.layout(), slot));
  }

  Leg to(Address primary) {
    Leg leg = byAddress.get(primary);
    if (leg == null || leg.origin.isRetired()) {
      leg = new Leg(shared, origins.at(primary), this, client, login);
      byAddress.put(primary, leg);
    }
    return leg;
  }

  List<Address> primaries() {
    return layout.primaries();
  }

  /** Returns the primaries, and all other members that are not thought to have failed. */
  List<Address> liveMembers() {
    ClusterMap cluster = Objects.requireNonNull(layout.cluster());
    Stream<Address> live =
        cluster.members().values().stream().filter(member -> !cluster.suspects().contains(member));
    return Stream.concat(primaries().stream(), live).distinct().toList();
  }

  /** Returns the primaries that the client may have written to. */
  List<Address> written() {
    return primaries().stream()
        .filter(primary -> byAddress.containsKey(primary) && byAddress.get(primary).written)
        .toList();
  }

  Collection<Leg> inUse() {
    return byAddress.values();
  }

  /** Has a leg advanced soon, but not from inside a link's call. */
  void schedule(Leg leg) {
    if (!leg.due) {
      leg.due = true;
      due.add(leg);
    }
  }

  void advance() {
    for (Leg leg = due.poll(); leg != null; leg = due.poll()) {
      leg.due = false;
      leg.advance();
    }
  }

  Command parse(Call call) {
    return call.parse(parser, inbox);
  }

  /** Returns the buffer that a leg's next reply is written to. */
  ByteBuf scratch() {
    return scratch;
  }

  /** Returns the reply in the scratch buffer, which holds until the next is written. */
  Reply takeScratch() {
    view.pointAt(scratch.array(), 0, scratch.writerIndex());
    scratch.clear();
    return view;
  }

  /** Lets go of what only a busy client needs. */
  void rest() {
    parser.reset();
    byAddress.values().forEach(leg -> leg.lanes.rest(false));
    if (scratch.capacity() > MOST_IDLE_SCRATCH_BYTES) {
      scratch = Unpooled.buffer(0);
      takeScratch();
    }
  }

  boolean isAbandoned() {
    return abandoned;
  }

  void abandon() {
    abandoned = true;
    byAddress.values().forEach(Leg::abandon);
  }

  // Any primary can say that nobody serves a slot.
  private Address ownerIn(Layout known, int slot) {
    Address owner = known.owner(slot);
    return owner == null ? origins.home().address() : owner;
  }
}
