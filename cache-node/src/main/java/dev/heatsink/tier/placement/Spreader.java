package dev.heatsink.tier.placement;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjDoubleConsumer;

/**
 * Gives helpers to a slot that no member can serve alone, and takes them away when it has cooled.
 * The number follows from the slot's total work alone, so it stays put even if clients ignore it.
 */
final class Spreader {
  /** The parts of a member's share at which a slot gets more servers, is aimed, and gets fewer. */
  private static final double WIDEN_ABOVE = 0.5;

  private static final double AIM = 0.3;
  private static final double NARROW_BELOW = 0.12;

  private final TableDraft draft;
  private final Map<Integer, Burden> burdens;
  private final ObjDoubleConsumer<Burden> add;

  /** Tells {@code add} of the work that a member may get as a helper. */
  Spreader(TableDraft draft, Map<Integer, Burden> burdens, ObjDoubleConsumer<Burden> add) {
    this.add = add;
    this.draft = draft;
    this.burdens = burdens;
  }

  /** Prefers members in the zones that have the fewest of a slot's servers. */
  static Comparator<Burden> acrossZones(TableDraft draft, List<Integer> servers) {
    Map<String, Integer> inZone = new HashMap<>();
    servers.forEach(server -> inZone.merge(draft.member(server).zone(), 1, Integer::sum));
    return Comparator.comparingInt(
        burden -> inZone.getOrDefault(draft.member(burden.member()).zone(), 0));
  }

  /** Fits the helpers of spread slots to their work, and returns the slots that this changed. */
  Set<Integer> resizeAll(Set<Burden> overloaded) {
    Set<Integer> resized = new HashSet<>();
    for (int slot : draft.spreadSlots()) {
      if (burdens.keySet().containsAll(draft.servers(slot))) {
        List<Burden> servers = serversOf(slot);
        double part = workOf(slot) / sharesOf(servers);
        boolean widen = part > WIDEN_ABOVE && servers.stream().anyMatch(overloaded::contains);
        if ((widen || part < NARROW_BELOW) && spread(slot)) {
          resized.add(slot);
        }
      }
    }
    return resized;
  }

  /** Gives a slot as many servers as its work calls for, and returns whether that is a change. */
  boolean spread(int slot) {
    List<Burden> before = serversOf(slot);
    double work = workOf(slot);
    int ways = (int) Math.max(1, Math.ceil(before.size() * work / sharesOf(before) / AIM));
    List<Integer> servers = draft.servers(slot);
    // Helpers were added across zones, so any first few of them are across zones too.
    servers.subList(Math.min(ways, servers.size()), servers.size()).clear();
    while (servers.size() < Math.min(ways, burdens.size())) {
      servers.add(nextHelper(servers).member());
    }
    if (servers.size() == before.size()) {
      return false;
    }
    draft.placeByLoad(slot, servers);
    // Clients may ignore helpers, so nobody is taken to be relieved until a report shows it.
    for (Burden server : serversOf(slot)) {
      double more = work / servers.size() - server.workOf(slot);
      if (more > 0) {
        add.accept(server, more);
      } else if (server.workOf(slot) > Burden.HIGH * server.share()) {
        server.hold();
      }
    }
    return true;
  }

  private Burden nextHelper(List<Integer> servers) {
    boolean[] serving = new boolean[draft.size()];
    servers.forEach(server -> serving[server] = true);
    return burdens.values().stream()
        .filter(burden -> !serving[burden.member()])
        .min(acrossZones(draft, servers).thenComparingDouble(Burden::level))
        .orElseThrow();
  }

  private List<Burden> serversOf(int slot) {
    return draft.servers(slot).stream().map(m -> Objects.requireNonNull(burdens.get(m))).toList();
  }

  private double workOf(int slot) {
    return serversOf(slot).stream().mapToDouble(server -> server.workOf(slot)).sum();
  }

  private static double sharesOf(List<Burden> servers) {
    return servers.stream().mapToDouble(Burden::share).sum();
  }
}
