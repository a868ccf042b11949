package dev.heatsink.client;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys that rules give to nodes outside this client's ring. The loop owns it. */
final class Groups {
  private final NavigableMap<String, List<Peer>> byFirstKey = new TreeMap<>();
  private List<Peer> peers = List.of();

  void adopt(Map<String, List<Ring.Member>> runs, Function<Ring.Member, Peer> peerOf) {
    byFirstKey.clear();
    runs.forEach((first, members) -> byFirstKey.put(first, members.stream().map(peerOf).toList()));
    peers = byFirstKey.values().stream().flatMap(List::stream).distinct().toList();
  }

  List<Peer> peers() {
    return peers;
  }

  /** Returns a live node of the key's group, the same for a slot on all clients; or null. */
  @Nullable Peer choose(String key, int slot) {
    Map.Entry<String, List<Peer>> run = peers.isEmpty() ? null : byFirstKey.floorEntry(key);
    Peer best = null;
    long bestScore = Long.MIN_VALUE;
    for (Peer peer : run == null ? List.<Peer>of() : run.getValue()) {
      long score = Hashing.komihash5_0().hashLongLongToLong(slot, peer.address.hashCode());
      if (peer.isLive() && score >= bestScore) {
        best = peer;
        bestScore = score;
      }
    }
    return best;
  }
}
