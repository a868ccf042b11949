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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One client's {@linkplain Leg legs}, and the layouts by which it chooses among them. Those change
 * only while nothing is in flight, so two requests for one slot never take different ways at once.
 */
final class Legs {
  private static final int MOST_IDLE_SCRATCH_BYTES = 4096;

  private final Sessions shared;
  private final List<Origins> realms;
  private final Client client;
  private final Login login;
  private final Inbox inbox;
  private final Layout[] layouts;
  private final List<Map<Address, Leg>> byAddress = new ArrayList<>();
  private final List<Leg> inUse = new ArrayList<>();
  private final Deque<Leg> due = new ArrayDeque<>();
  private final CommandParser parser = new CommandParser();
  private final Reply view = Reply.of(new byte[0]);
  private ByteBuf scratch = Unpooled.buffer(0);
  private boolean abandoned;

  Legs(Sessions shared, Client client, Login login, Inbox inbox) {
    this.shared = shared;
    this.realms = shared.realms();
    this.client = client;
    this.login = login;
    this.inbox = inbox;
    layouts = realms.stream().map(Origins::layout).toArray(Layout[]::new);
    realms.forEach(_ -> byAddress.add(new HashMap<>()));
  }

  @SuppressWarnings("ReferenceEquality") // an equal layout is never published
  boolean isOutdated() {
    for (int realm = 0; realm < layouts.length; realm++) {
      if (layouts[realm] != realms.get(realm).layout()) {
        return true;
      }
    }
    return false;
  }

  /** Takes up the latest layouts. Nothing may be in flight. */
  void update() {
    Arrays.setAll(layouts, realm -> realms.get(realm).layout());
    inUse.forEach(leg -> leg.lanes.catchUp());
  }

  /** Returns the leg for a slot, which may be {@link KeySlots#NONE}. */
  Leg toOwner(int slot) {
    return toOwnerIn(layouts[KeySlots.realmOf(slot)], slot);
  }

  /** As {@link #toOwner}, by the latest layout. */
  Leg toLatestOwner(int slot) {
    return toOwnerIn(realms.get(KeySlots.realmOf(slot)).layout(), slot);
  }

  Leg to(int realm, Address server) {
    Leg leg = byAddress.get(realm).get(server);
    if (leg == null || leg.origin.isRetired()) {
      inUse.remove(leg);
      Origins origins = realms.get(realm);
      leg =
          new Leg(
              shared,
              server.port() == 0 ? origins.home() : origins.at(server),
              realm,
              this,
              client,
              login);
      byAddress.get(realm).put(server, leg);
      inUse.add(leg);
    }
    return leg;
  }

  /** Returns the legs to a realm's primaries, or else one that says why there are none. */
  Stream<Leg> toPrimaries(int realm) {
    List<Address> primaries = layouts[realm].primaries();
    return (primaries.isEmpty() ? List.of(realms.get(realm).home().address()) : primaries)
        .stream().map(primary -> to(realm, primary));
  }

  /** Returns the legs to the primaries, and to all other members not thought to have failed. */
  Stream<Leg> toLiveMembers(int realm) {
    ClusterMap cluster = layouts[realm].cluster();
    Stream<Address> live =
        cluster == null
            ? Stream.empty()
            : cluster.members().values().stream().filter(one -> !cluster.suspects().contains(one));
    return Stream.concat(toPrimaries(realm), live.map(member -> to(realm, member))).distinct();
  }

  /** Returns the legs to the primaries that the client may have written to. */
  List<Leg> written() {
    return inUse.stream()
        .filter(leg -> leg.written && layouts[leg.realm].primaries().contains(leg.address()))
        .toList();
  }

  List<Leg> inUse() {
    return List.copyOf(inUse);
  }

  /** Notes that requests have arrived. */
  void onArrival() {
    for (int i = 0; i < inUse.size(); i++) {
      inUse.get(i).lanes.onArrival();
    }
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
    inUse.forEach(leg -> leg.lanes.rest(false));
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
    inUse().forEach(Leg::abandon);
  }

  // Any primary can say that nobody serves a slot.
  private Leg toOwnerIn(Layout known, int slot) {
    int realm = KeySlots.realmOf(slot);
    Address owner = slot == KeySlots.NONE ? null : known.owner(KeySlots.withinRealm(slot));
    return to(realm, owner == null ? realms.get(realm).home().address() : owner);
  }
}
