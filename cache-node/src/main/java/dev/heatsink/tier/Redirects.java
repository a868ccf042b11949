package dev.heatsink.tier;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import dev.heatsink.core.route.HashSlot;
import dev.heatsink.tier.Topology.Peer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Decides which slots the cluster port sends elsewhere. The admin loop owns it.
 *
 * <p>Two nodes that hold different versions must not send a client back and forth. So a node
 * redirects only by a table that it saw to be current within {@link #TRUST_MILLIS}, and serves a
 * slot that has changed hands for longer than that: by then nobody redirects by the table before.
 */
final class Redirects {
  // A view is made each round, so these come to two rounds and three, however timers waver.
  private static final long TRUST_MILLIS = 2 * Tier.ROUND_MILLIS - 100;
  static final long GRACE_MILLIS = 3 * Tier.ROUND_MILLIS - 100;

  /** After this long, the table may name dead nodes, and no client should be shown it. */
  static final long FORGET_MILLIS = 30_000;

  /** How long a client may take to scan all nodes, and miss no slot that moves for its load. */
  static final long SCAN_MILLIS = 600_000;

  private final Peer self;
  private final long[] scannedUntil = new long[HashSlot.COUNT];
  private final long[] graceEnds = new long[HashSlot.COUNT];
  private final ClusterView alone;
  private Topology topology;

  Redirects(Listing self) {
    this.self = peer(self);
    topology = Topology.alone(this.self);
    alone = new ClusterView(topology, new BitSet(), new BitSet());
  }

  void adopt(long version, Edition edition, long nowMillis) {
    Topology next = describe(version, edition);
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      if (!next.owner(slot).equals(topology.owner(slot))) {
        graceEnds[slot] = nowMillis + GRACE_MILLIS;
        if (topology.isOwn(slot) && edition.table().isPlacedByLoad(slot)) {
          scannedUntil[slot] = nowMillis + SCAN_MILLIS;
        }
      }
    }
    topology = next;
  }

  /** Returns the view for now, given how long ago the table was last seen to be current. */
  ClusterView view(long nowMillis, long ageMillis) {
    if (ageMillis >= FORGET_MILLIS) {
      return alone;
    }
    BitSet redirected = new BitSet(HashSlot.COUNT);
    BitSet shed = new BitSet(HashSlot.COUNT);
    boolean trusted = ageMillis < TRUST_MILLIS;
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      redirected.set(
          slot, trusted && !topology.owner(slot).equals(self) && nowMillis >= graceEnds[slot]);
      shed.set(slot, nowMillis < scannedUntil[slot]);
    }
    return new ClusterView(topology, redirected, shed);
  }

  /** The slots of members without a cluster port are shown as those of members with one. */
  private Topology describe(long version, Edition edition) {
    List<Listing> reachable = edition.members().stream().filter(m -> m.clusterPort() != 0).toList();
    if (reachable.isEmpty()) {
      return Topology.alone(self);
    }
    Map<String, Peer> peers =
        Stream.concat(Stream.of(self), reachable.stream().map(Redirects::peer))
            .collect(toMap(Peer::id, identity(), (own, _) -> own, TreeMap::new));
    boolean allDraining = reachable.stream().allMatch(Listing::draining);
    List<Peer> standIns =
        reachable.stream()
            .filter(member -> allDraining || !member.draining())
            .map(member -> peers.getOrDefault(member.id(), self))
            .toList();
    Map<Integer, String> tokens = tokenSlots(reachable, edition);
    return new Topology(
        self,
        version,
        List.copyOf(peers.values()),
        slot ->
            peers.getOrDefault(
                tokens.getOrDefault(slot, shownOwner(edition.table().servers(slot))),
                standIns.get(slot * standIns.size() / HashSlot.COUNT)));
  }

  /**
   * Shows a drained member with one slot until it has left. Redisson closes its connections to a
   * node the moment it sees it without slots, with whatever it was still sending there.
   */
  private static Map<Integer, String> tokenSlots(List<Listing> members, Edition edition) {
    return members.stream()
        .filter(member -> member.draining() && edition.table().slotCount(member.id()) == 0)
        .map(Listing::id)
        .collect(
            toMap(id -> Math.floorMod(id.hashCode(), HashSlot.COUNT), identity(), (one, _) -> one));
  }

  // A cluster has one owner to a slot. Nodes differ on a spread slot's, so that clients do too.
  private String shownOwner(List<String> servers) {
    return servers.contains(self.id())
        ? self.id()
        : servers.get(Math.floorMod(self.id().hashCode(), servers.size()));
  }

  private static Peer peer(Listing member) {
    return new Peer(member.id(), member.host(), member.clusterPort());
  }
}
