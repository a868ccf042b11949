package dev.heatsink.client;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows the ring, and which peer a request should go to. The loop owns it. */
final class Routes {
  private final boolean followRing;
  private final List<Peer> seeds;
  private final Map<Address, Peer> peers = new LinkedHashMap<>();
  private final @Nullable Peer[] owners = new Peer[HashSlot.COUNT];
  private final @Nullable Peer[] readers = new Peer[HashSlot.COUNT];
  private final Map<Integer, String> spreadChoices = new HashMap<>();
  private final Groups groups = new Groups();
  private Ring ring = Ring.NONE;
  private Ring.@Nullable Table table;
  private List<Peer> wanted;
  private List<Peer> live = List.of();
  private int turn;
  private int groupTurn;

  /** Any thread may read it. */
  private volatile Health summary;

  Routes(List<Address> addresses, boolean followRing) {
    this.followRing = followRing;
    seeds = addresses.stream().map(address -> new Peer(address, true)).toList();
    seeds.forEach(seed -> peers.put(seed.address, seed));
    wanted = seeds;
    summary = new Health(seeds.size(), 0, 0, null);
  }

  List<Peer> seeds() {
    return seeds;
  }

  /** Returns the peers to stay connected to. */
  List<Peer> wanted() {
    return wanted;
  }

  /** Returns the nodes of other tiers that rules give keys to. */
  List<Peer> groupPeers() {
    return groups.peers();
  }

  boolean sharesRing(Peer peer) {
    return !groups.peers().contains(peer);
  }

  Collection<Peer> all() {
    return peers.values();
  }

  boolean hasLivePeer() {
    return !live.isEmpty();
  }

  /** Returns whether {@link #first} gives the same for every key. */
  boolean hasOnePeer() {
    return wanted.size() == 1 && groups.peers().isEmpty();
  }

  long version() {
    return ring.version();
  }

  Health summary() {
    return summary;
  }

  /** Returns where a slot's requests go at first, if any peer is live. */
  @Nullable Peer first(String key, int slot, boolean read) {
    Peer grouped =
        key.isEmpty() ? null : groups.choose(key, slot == Request.ANY_NODE ? ++groupTurn : slot);
    if (grouped != null) {
      return grouped;
    }
    if (live.isEmpty()) {
      return null;
    }
    if (slot == Request.ANY_NODE) {
      turn = (turn + 1) % live.size();
      return live.get(turn);
    }
    Peer placed = (read ? readers : owners)[slot];
    return placed != null && placed.isLive() ? placed : live.get(slot % live.size());
  }

  /** Any node can serve any key, so a request goes to the best peer that has not failed it. */
  Peer choose(Request request) {
    Peer first = first(request.key, request.slot, request.kind == Request.Kind.READ);
    if (first != null && !request.hasTried(first)) {
      return first;
    }
    List<Peer> others = live.stream().filter(peer -> !request.hasTried(peer)).toList();
    if (!others.isEmpty()) {
      return others.get(Math.floorMod(request.slot, others.size()));
    }
    return Stream.of(all().stream().filter(Peer::isReady), seeds.stream(), wanted.stream())
        .flatMap(group -> group)
        .filter(peer -> !request.hasTried(peer))
        .findFirst()
        .orElse(first != null ? first : seeds.get(request.failures() % seeds.size()));
  }

  /** Notes that some connection has become ready or has closed. */
  void refresh() {
    live = wanted.stream().filter(Peer::isLive).toList();
    int ready = (int) wanted.stream().filter(Peer::isReady).count();
    summary = new Health(wanted.size(), ready, ring.version(), null);
  }

  void adopt(Ring news) {
    all().forEach(peer -> noteDrain(peer, news));
    // An older version is a node's that lags, unless the whole tier has been replaced.
    if (news.version() >= ring.version() || all().stream().noneMatch(this::reachesRing)) {
      ring = news;
      if (followRing) {
        follow();
      }
    }
    refresh();
  }

  private boolean reachesRing(Peer peer) {
    return peer.ordinary != null && peer.isReady() && ring.lists(peer.ordinary.run());
  }

  private void noteDrain(Peer peer, Ring news) {
    if (peer.ordinary != null && news.drains(peer.ordinary.run())) {
      peer.drainingRun = peer.ordinary.run();
    }
    // Behind a load balancer, the way to leave a node is to connect again.
    if (!followRing && news.members().stream().anyMatch(member -> !member.draining())) {
      Stream.of(peer.ordinary, peer.adds)
          .filter(connection -> connection != null && news.drains(connection.run()))
          .forEach(Connection::retire);
    }
  }

  private void follow() {
    Map<String, Peer> byId = new LinkedHashMap<>();
    for (Ring.Member member : ring.version() == 0 ? List.<Ring.Member>of() : ring.members()) {
      byId.put(member.id(), peerOf(member));
    }
    List<Peer> grouped = groups.peers();
    groups.adopt(ring.groups(), this::peerOf);
    List<Peer> members = byId.isEmpty() ? seeds : List.copyOf(byId.values());
    boolean changed =
        !members.equals(wanted) || ring.table() != null || !grouped.equals(groups.peers());
    wanted = members;
    if (changed) {
      table = byId.isEmpty() ? null : ring.table() == null ? table : ring.table();
      dropStrangers();
      place(byId);
    }
    if (table != null) {
      spreadChoices.keySet().retainAll(table.spread().keySet());
      table.spread().forEach((slot, ids) -> spread(slot, ids, byId));
    }
  }

  private Peer peerOf(Ring.Member member) {
    Peer peer = peers.computeIfAbsent(member.address(), address -> new Peer(address, false));
    peer.list(member.run());
    peer.drainingRun = member.draining() ? member.run() : peer.drainingRun;
    return peer;
  }

  private void dropStrangers() {
    for (Peer peer : new ArrayList<>(all())) {
      if (!peer.seed && !wanted.contains(peer) && sharesRing(peer)) {
        peer.retire();
        peers.remove(peer.address);
      }
    }
  }

  private void place(Map<String, Peer> byId) {
    Arrays.fill(owners, null);
    for (int slot = 0; table != null && slot < HashSlot.COUNT; slot++) {
      owners[slot] = byId.get(table.owner(slot));
    }
    System.arraycopy(owners, 0, readers, 0, HashSlot.COUNT);
  }

  private void spread(int slot, List<String> ids, Map<String, Peer> byId) {
    List<Ring.Member> servers =
        ring.members().stream()
            .filter(member -> ids.contains(member.id()))
            .filter(member -> Objects.requireNonNull(byId.get(member.id())).isLive())
            .toList();
    // A choice made while connections are still opening would favour the seed for good.
    boolean settled = wanted.stream().allMatch(peer -> peer.isReady() || peer.problem != null);
    if (!servers.isEmpty() && settled) {
      String id = Spread.choose(servers, spreadChoices.get(slot), ThreadLocalRandom.current()).id();
      spreadChoices.put(slot, id);
      readers[slot] = byId.get(id);
    }
  }
}
