package dev.heatsink.tier.placement;

import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The next table while it is being worked out. A member is known by its position in the list of
 * those alive now; the slots of any other start without an owner.
 */
final class TableDraft {
  static final int NOBODY = -1;

  /** Stands in for no slots, so that a tilt is never zero. Times all members, it is under one. */
  private static final double ALMOST_NO_SLOTS = 1e-4;

  private final SlotTable base;
  private final List<Member> members;
  private final List<String> ids;
  private final double totalWeight;
  private final float[] tilts;
  private final int[] owners = new int[HashSlot.COUNT];
  private final int[] counts;
  private final BitSet placedByLoad = new BitSet();
  private final SortedMap<Integer, List<Integer>> helpers = new TreeMap<>();
  private boolean changed;

  /** The members are sorted by id, and at least one has weight. */
  TableDraft(SlotTable base, List<Member> members) {
    this.base = base;
    this.members = members;
    ids = members.stream().map(Member::id).toList();
    totalWeight = members.stream().mapToDouble(Member::weight).sum();
    tilts = new float[members.size()];
    counts = new int[members.size()];
    changed = !ids.equals(base.members());

    int[] positions = new int[base.members().size()];
    Arrays.fill(positions, NOBODY);
    for (int member = 0; member < size(); member++) {
      int before = base.indexOf(ids.get(member));
      if (before >= 0) {
        positions[before] = member;
        tilts[member] = base.tilt(before);
      }
    }
    giveNewcomersTheMeanTilt();
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      owners[slot] = base.isEmpty() ? NOBODY : positions[base.ownerIndex(slot)];
      if (owners[slot] != NOBODY) {
        counts[owners[slot]]++;
        placedByLoad.set(slot, base.isPlacedByLoad(slot));
      }
    }
    for (Map.Entry<Integer, List<String>> spread : base.spread().entrySet()) {
      List<Integer> staying =
          spread.getValue().stream()
              .map(id -> positions[base.indexOf(id)])
              .filter(member -> member != NOBODY && !member(member).isDraining())
              .toList();
      changed |= staying.size() < spread.getValue().size();
      if (!staying.isEmpty()) {
        assign(spread.getKey(), staying);
      }
    }
  }

  /** With the mean tilt, a newcomer gets exactly the share that its weight is due. */
  private void giveNewcomersTheMeanTilt() {
    double tilted = 0;
    double weight = 0;
    for (int member = 0; member < size(); member++) {
      if (tilts[member] > 0) {
        tilted += claim(member);
        weight += member(member).weight();
      }
    }
    for (int member = 0; member < size(); member++) {
      if (tilts[member] == 0) {
        tilts[member] = weight == 0 ? 1 : (float) (tilted / weight);
      }
    }
  }

  int size() {
    return members.size();
  }

  List<Member> members() {
    return members;
  }

  Member member(int member) {
    return members.get(member);
  }

  /** Returns how many slots the member is due by its weight alone. */
  double fairSlots(int member) {
    return HashSlot.COUNT * (member(member).weight() / totalWeight);
  }

  /** Returns the member's weight, corrected by the moves made for load. */
  double claim(int member) {
    return member(member).weight() * (double) tilts[member];
  }

  int count(int member) {
    return counts[member];
  }

  int owner(int slot) {
    return owners[slot];
  }

  BitSet ownedBy(int member) {
    return SlotTable.slotsOf(member, owners);
  }

  boolean serves(int member, int slot) {
    return owners[slot] == member || helpers.getOrDefault(slot, List.of()).contains(member);
  }

  boolean isPlacedByLoad(int slot) {
    return placedByLoad.get(slot);
  }

  boolean isSpread(int slot) {
    return helpers.containsKey(slot);
  }

  List<Integer> spreadSlots() {
    return List.copyOf(helpers.keySet());
  }

  /** Returns the slot's owner and then its helpers, in a list that the caller may change. */
  List<Integer> servers(int slot) {
    List<Integer> servers = new ArrayList<>(List.of(owners[slot]));
    servers.addAll(helpers.getOrDefault(slot, List.of()));
    return servers;
  }

  void placeByRing(int slot, int member) {
    assign(slot, List.of(member));
    placedByLoad.clear(slot);
    changed = true;
  }

  void placeByLoad(int slot, List<Integer> servers) {
    assign(slot, servers);
    placedByLoad.set(slot);
    changed = true;
  }

  private void assign(int slot, List<Integer> servers) {
    if (owners[slot] != NOBODY) {
      counts[owners[slot]]--;
    }
    owners[slot] = servers.getFirst();
    counts[owners[slot]]++;
    if (servers.size() > 1) {
      helpers.put(slot, List.copyOf(servers.subList(1, servers.size())));
    } else {
      helpers.remove(slot);
    }
  }

  /** Makes what each member owns now its due, so that the ring does not move it back. */
  void keepCounts() {
    for (int member = 0; member < size(); member++) {
      if (!member(member).isDraining()) {
        tilts[member] = (float) (Math.max(counts[member], ALMOST_NO_SLOTS) / fairSlots(member));
      }
    }
  }

  boolean isChanged() {
    return changed;
  }

  /** Ends the draft. Returns the table it began with if nothing has changed. */
  SlotTable toTable() {
    return changed
        ? new SlotTable(base.version() + 1, ids, tilts, owners, placedByLoad, helpers)
        : base;
  }
}
