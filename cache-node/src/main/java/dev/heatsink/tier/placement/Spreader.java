package dev.heatsink.tier.placement;

import dev.heatsink.tier.placement.Burden.Piece;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Gives helpers to a slot that is too hot for one member, and takes them away when it has cooled.
 * The number follows from the slot's total work alone, so it stays put even if clients ignore it.
 */
final class Spreader {
  /** The parts of a member's share at which a slot gets more servers, is aimed, and gets fewer. */
  private static final double WIDEN_ABOVE = 0.5;

  private static final double AIM = 0.3;
  private static final double NARROW_BELOW = 0.12;

  private final Draft draft;
  private final Map<Integer, Burden> burdens;

  Spreader(Draft draft, Map<Integer, Burden> burdens) {
    this.draft = draft;
    this.burdens = burdens;
  }

  /** Prefers members in the zones that have the fewest of a slot's servers. */
  static Comparator<Burden> acrossZones(Draft draft, List<Integer> servers) {
    Map<String, Integer> inZone = new HashMap<>();
    servers.forEach(server -> inZone.merge(draft.member(server).zone(), 1, Integer::sum));
    return Comparator.comparingInt(
        burden -> inZone.getOrDefault(draft.member(burden.member()).zone(), 0));
  }

  void plan(Collection<Burden> overloaded) {
    draft.spreadSlots().forEach(slot -> resize(slot, overloaded));
    for (Burden burden : overloaded) {
      for (Piece piece : List.copyOf(burden.pieces())) {
        if (piece.work() > WIDEN_ABOVE * burden.share() && !draft.isSpread(piece.slot())) {
          resize(piece.slot(), overloaded);
        }
      }
    }
  }

  private void resize(int slot, Collection<Burden> overloaded) {
    List<Integer> servers = draft.servers(slot);
    if (!burdens.keySet().containsAll(servers)) {
      return;
    }
    List<Burden> before = servers.stream().map(this::burdenOf).toList();
    double work = before.stream().mapToDouble(burden -> burden.workOf(slot)).sum();
    double part = work / before.stream().mapToDouble(Burden::share).sum();
    boolean widen = part > WIDEN_ABOVE && before.stream().anyMatch(overloaded::contains);
    if (!widen && part >= NARROW_BELOW) {
      return;
    }
    int ways = (int) Math.max(1, Math.ceil(servers.size() * part / AIM));
    // Helpers were added across zones, so any first few of them are across zones too.
    servers.subList(Math.min(ways, servers.size()), servers.size()).clear();
    while (servers.size() < ways) {
      Optional<Burden> helper = nextHelper(servers);
      if (helper.isEmpty()) {
        break;
      }
      servers.add(helper.get().member());
    }
    if (servers.size() != before.size()) {
      draft.placeByLoad(slot, servers);
      before.forEach(burden -> burden.release(slot));
      servers.forEach(server -> burdenOf(server).take(work / servers.size()));
    }
  }

  private Optional<Burden> nextHelper(List<Integer> servers) {
    boolean[] serving = new boolean[draft.size()];
    servers.forEach(server -> serving[server] = true);
    return burdens.values().stream()
        .filter(burden -> !serving[burden.member()] && burden.mayTake())
        .min(acrossZones(draft, servers).thenComparingDouble(Burden::level));
  }

  private Burden burdenOf(int member) {
    return Objects.requireNonNull(burdens.get(member));
  }
}
