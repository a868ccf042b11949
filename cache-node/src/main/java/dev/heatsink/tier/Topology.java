package dev.heatsink.tier;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * One version of the slot table in the words of Redis Cluster, where each node is a primary without
 * replicas. The admin loop makes it, and any thread may read it.
 */
final class Topology {
  /** A node with a cluster port. As in Redis, an IPv6 host has no brackets. */
  record Peer(String id, String host, int port) {
    String address() {
      return host + ":" + port;
    }
  }

  private record Range(int first, int last, Peer owner) {
    @Override
    public String toString() {
      return first == last ? Integer.toString(first) : first + "-" + last;
    }
  }

  private final Peer self;
  private final long version;
  private final List<Peer> peers;
  private final Peer[] owners = new Peer[HashSlot.COUNT];
  private final Reply[] moved = new Reply[HashSlot.COUNT];
  private final List<Range> ranges = new ArrayList<>();
  private final Map<Peer, List<Range>> rangesByOwner;
  private final String nodes;

  // The large replies, by protocol. Every client asks for the same one after a change.
  private final Map<Boolean, Reply> slots = new ConcurrentHashMap<>();
  private final Map<Boolean, Reply> shards = new ConcurrentHashMap<>();

  /** The peers include this node and the owner of every slot. */
  Topology(Peer self, long version, List<Peer> peers, IntFunction<Peer> ownerOfSlot) {
    this.self = self;
    this.version = version;
    this.peers = List.copyOf(peers);
    int first = 0;
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      owners[slot] = ownerOfSlot.apply(slot);
      if (!owners[slot].equals(self)) {
        moved[slot] = Reply.error("MOVED " + slot + " " + owners[slot].address());
      }
      if (!owners[slot].equals(owners[first])) {
        ranges.add(new Range(first, slot - 1, owners[first]));
        first = slot;
      }
    }
    ranges.add(new Range(first, HashSlot.COUNT - 1, owners[first]));
    rangesByOwner = ranges.stream().collect(groupingBy(Range::owner));
    nodes = peers.stream().map(this::line).collect(joining());
  }

  static Topology alone(Peer self) {
    return new Topology(self, 0, List.of(self), _ -> self);
  }

  String selfId() {
    return self.id;
  }

  boolean knows(String id) {
    return peers.stream().anyMatch(peer -> peer.id.equals(id));
  }

  boolean isOwn(int slot) {
    return owners[slot].equals(self);
  }

  /** Divides a count among the peers, so that their shares add up to it. */
  long shareOf(long total) {
    return (total + peers.indexOf(self)) / peers.size();
  }

  Peer owner(int slot) {
    return owners[slot];
  }

  /** Returns the error for a slot that another node owns. */
  Reply moved(int slot) {
    return moved[slot];
  }

  String nodes() {
    return nodes;
  }

  String info() {
    return Stream.of(
            "state:ok",
            "slots_assigned:" + HashSlot.COUNT,
            "slots_ok:" + HashSlot.COUNT,
            "slots_pfail:0",
            "slots_fail:0",
            "known_nodes:" + peers.size(),
            "size:" + rangesByOwner.size(),
            "current_epoch:" + version,
            "my_epoch:" + version)
        .map(field -> "cluster_" + field + "\r\n")
        .collect(joining());
  }

  Reply slots(boolean resp3) {
    return slots.computeIfAbsent(
        resp3, _ -> Frames.of(ranges.stream().map(Topology::slotsEntry).toList(), resp3));
  }

  Reply shards(boolean resp3) {
    return shards.computeIfAbsent(
        resp3, _ -> Frames.of(peers.stream().map(this::shard).toList(), resp3));
  }

  private List<Range> rangesOf(Peer peer) {
    return rangesByOwner.getOrDefault(peer, List.of());
  }

  // There is no cluster bus, hence its port of 0.
  private String line(Peer peer) {
    return "%s %s@0 %s - 0 0 %s connected%s\n"
        .formatted(
            peer.id,
            peer.address(),
            peer.equals(self) ? "myself,master" : "master",
            version,
            rangesOf(peer).stream().map(range -> " " + range).collect(joining()));
  }

  private static List<Object> slotsEntry(Range range) {
    Peer owner = range.owner;
    return List.of(range.first, range.last, List.of(owner.host, owner.port, owner.id, Map.of()));
  }

  private Map<String, Object> shard(Peer peer) {
    Map<String, Object> node = new LinkedHashMap<>();
    node.put("id", peer.id);
    node.put("port", peer.port);
    node.put("ip", peer.host);
    node.put("endpoint", peer.host);
    node.put("role", "master");
    node.put("replication-offset", 0);
    node.put("health", "online");
    Map<String, Object> shard = new LinkedHashMap<>();
    shard.put("slots", rangesOf(peer).stream().flatMap(r -> Stream.of(r.first, r.last)).toList());
    shard.put("nodes", List.of(node));
    return shard;
  }
}
