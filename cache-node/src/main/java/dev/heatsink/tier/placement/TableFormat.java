package dev.heatsink.tier.placement;

import dev.heatsink.core.route.HashSlot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table as bytes: its version, the members with their tilts, runs of slots that have one owner,
 * and the helpers of spread slots. A run is its owner's position above two flags, and then its
 * length if that is more than one.
 */
final class TableFormat {
  private static final int FORMAT = 1;
  private static final int PLACED_BY_LOAD = 1;
  private static final int HAS_LENGTH = 2;
  private static final int FLAG_BITS = 2;

  private TableFormat() {}

  static byte[] encode(SlotTable table) {
    Encoder out = new Encoder(FORMAT).number(table.version()).number(table.members().size());
    if (table.isEmpty()) {
      return out.toBytes();
    }
    for (int member = 0; member < table.members().size(); member++) {
      out.text(table.members().get(member)).number(Float.floatToIntBits(table.tilt(member)));
    }
    int start = 0;
    for (int end = 1; end <= HashSlot.COUNT; end++) {
      int run = runOf(table, start);
      if (end == HashSlot.COUNT || runOf(table, end) != run) {
        if (end - start == 1) {
          out.number(run);
        } else {
          out.number(run | HAS_LENGTH).number(end - start);
        }
        start = end;
      }
    }
    out.number(table.spread().size());
    table
        .spread()
        .forEach((slot, servers) -> {
          out.number(slot).number(servers.size() - 1);
          servers.stream().skip(1).forEach(helper -> out.number(table.indexOf(helper)));
        });
    return out.toBytes();
  }

  private static int runOf(SlotTable table, int slot) {
    return (table.ownerIndex(slot) << FLAG_BITS)
        | (table.isPlacedByLoad(slot) ? PLACED_BY_LOAD : 0);
  }

  static SlotTable decode(byte[] bytes) {
    Decoder in = new Decoder("slot table", FORMAT, bytes);
    long version = in.number();
    in.require(version < Long.MAX_VALUE / 2, "its version leaves no room for later ones");
    int size = in.number("the number of members", version == 0 ? 0 : 1, SlotTable.MAX_MEMBERS);
    if (size == 0) {
      in.end();
      return SlotTable.EMPTY;
    }
    List<String> members = new ArrayList<>();
    float[] tilts = new float[size];
    for (int member = 0; member < size; member++) {
      String id = in.text();
      in.require(!id.isEmpty() && id.length() <= Member.MAX_ID_LENGTH, "an id has a wrong length");
      in.require(member == 0 || members.get(member - 1).compareTo(id) < 0, "ids are out of order");
      members.add(id);
      tilts[member] = Float.intBitsToFloat(in.number("a tilt", 1, Integer.MAX_VALUE));
      in.require(Float.isFinite(tilts[member]), "a tilt is not a finite number");
    }
    int[] owners = new int[HashSlot.COUNT];
    BitSet placedByLoad = new BitSet();
    for (int start = 0; start < HashSlot.COUNT; ) {
      int run = in.number("a run's owner", 0, (size << FLAG_BITS) - 1);
      int length =
          (run & HAS_LENGTH) == 0 ? 1 : in.number("a run's length", 2, HashSlot.COUNT - start);
      Arrays.fill(owners, start, start + length, run >> FLAG_BITS);
      placedByLoad.set(start, start + length, (run & PLACED_BY_LOAD) != 0);
      start += length;
    }
    Map<Integer, List<Integer>> helpers = decodeHelpers(in, owners, size);
    in.end();
    return new SlotTable(version, members, tilts, owners, placedByLoad, helpers);
  }

  private static Map<Integer, List<Integer>> decodeHelpers(Decoder in, int[] owners, int size) {
    Map<Integer, List<Integer>> helpers = new HashMap<>();
    int slot = -1;
    for (int left = in.number("the number of spread slots", 0, HashSlot.COUNT); left > 0; left--) {
      slot = in.number("a spread slot", slot + 1, HashSlot.COUNT - 1);
      Set<Integer> others = new LinkedHashSet<>();
      for (int count = in.number("the number of helpers", 1, size - 1); count > 0; count--) {
        int helper = in.number("a helper", 0, size - 1);
        in.require(helper != owners[slot] && others.add(helper), "a slot names a member twice");
      }
      helpers.put(slot, List.copyOf(others));
    }
    return helpers;
  }
}
