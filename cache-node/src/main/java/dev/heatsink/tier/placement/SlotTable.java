package dev.heatsink.tier.placement;

import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which member owns each slot, and which others help with a slot that is too hot for one. It also
 * carries what the next leader must know of earlier moves. Immutable.
 */
public final class SlotTable {
  /** The table before the first: version 0, and no owners. */
  public static final SlotTable EMPTY =
      new SlotTable(0, List.of(), new float[0], new int[0], new BitSet(), Map.of());

  static final int MAX_MEMBERS = 4096;

  private final long version;
  private final List<String> members;
  private final float[] tilts;
  private final int[] owners;
  private final BitSet placedByLoad;
  private final SortedMap<Integer, List<String>> spread = new TreeMap<>();
  private final int[] counts;

  /** Keeps the arrays and the bits. Owners are positions in {@code members}, which is sorted. */
  SlotTable(
      long version,
      List<String> members,
      float[] tilts,
      int[] owners,
      BitSet placedByLoad,
      Map<Integer, List<Integer>> helpers) {
    this.version = version;
    this.members = List.copyOf(members);
    this.tilts = tilts;
    this.owners = owners;
    this.placedByLoad = placedByLoad;
    helpers.forEach((slot, others) ->
        spread.put(
            slot,
            Stream.concat(Stream.of(owners[slot]), others.stream()).map(members::get).toList()));
    counts = new int[members.size()];
    for (int owner : owners) {
      counts[owner]++;
    }
  }

  /**
   * Reads what {@link #encode} wrote.
   *
   * @throws IllegalArgumentException if the bytes are not a whole, consistent table
   */
  public static SlotTable decode(byte[] bytes) {
    return TableFormat.decode(bytes);
  }

  /** Returns the table as bytes, which are not text. */
  public byte[] encode() {
    return TableFormat.encode(this);
  }

  /** Returns a number that grows by one with each change. */
  public long version() {
    return version;
  }

  /** Returns whether no slot has an owner. In any other table, every slot has one. */
  public boolean isEmpty() {
    return members.isEmpty();
  }

  /** Returns the members' ids, sorted. */
  public List<String> members() {
    return members;
  }

  /**
   * Returns the id of the slot's owner, without allocating.
   *
   * @throws IllegalStateException if the table is empty
   */
  public String owner(int slot) {
    if (isEmpty()) {
      throw new IllegalStateException("the slot table is empty");
    }
    return members.get(owners[slot]);
  }

  /** Returns the members that serve the slot, its owner first; none if the table is empty. */
  public List<String> servers(int slot) {
    return isEmpty() ? List.of() : spread.getOrDefault(slot, List.of(owner(slot)));
  }

  /** Returns the slots that several members serve, each with its {@link #servers}. */
  public SortedMap<Integer, List<String>> spread() {
    return Collections.unmodifiableSortedMap(spread);
  }

  /** Returns how many slots the member owns. A drain is over when this is zero. */
  public int slotCount(String member) {
    int index = indexOf(member);
    return index < 0 ? 0 : counts[index];
  }

  /** Returns the member's position in {@link #members}, or a negative number. */
  int indexOf(String member) {
    return Collections.binarySearch(members, member);
  }

  int ownerIndex(int slot) {
    return owners[slot];
  }

  /** Returns the factor by which moves for load have changed a member's share of the slots. */
  float tilt(int member) {
    return tilts[member];
  }

  /** Returns whether the slot is where it is for its load, rather than by the ring. */
  public boolean isPlacedByLoad(int slot) {
    return placedByLoad.get(slot);
  }

  /** Returns the slots that the member owns or helps with. */
  BitSet servedBy(String member) {
    BitSet served = slotsOf(indexOf(member), owners);
    spread.forEach((slot, servers) -> served.set(slot, servers.contains(member)));
    return served;
  }

  static BitSet slotsOf(int member, int[] owners) {
    BitSet slots = new BitSet(HashSlot.COUNT);
    for (int slot = 0; slot < owners.length; slot++) {
      if (owners[slot] == member) {
        slots.set(slot);
      }
    }
    return slots;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SlotTable table
        && version == table.version
        && members.equals(table.members)
        && Arrays.equals(tilts, table.tilts)
        && Arrays.equals(owners, table.owners)
        && placedByLoad.equals(table.placedByLoad)
        && spread.equals(table.spread);
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(version) + members.hashCode();
  }

  @Override
  public String toString() {
    return "SlotTable[version=" + version + ", members=" + members.size() + "]";
  }
}
