package dev.heatsink.tier.placement;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.heatsink.core.route.HashSlot;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Consistent hashing with bounded loads. The slots lie round the ring in order, and each member has
 * virtual nodes on it in proportion to its weight. A slot goes to the nearest virtual node,
 * clockwise, whose member is below its quota.
 *
 * <p>Only a slot with no owner, or with an owner above its quota, is ever placed. Placing all of
 * them afresh would let each full member push slots on to the next, and move more than it must.
 */
final class Ring {
  private static final Hasher64 HASHER = Hashing.komihash5_0(0x6865_6174_7369_6e6bL);
  private static final int MEAN_VIRTUAL_NODES = 128;

  /** A join or a drain takes this many steps. */
  static final int STEPS = 6;

  private final TableDraft draft;
  private final int[] quotas;

  Ring(TableDraft draft) {
    this.draft = draft;
    quotas = quotas();
  }

  /** Rounds shares to whole slots. Members that already own the odd slot keep it. */
  private int[] quotas() {
    double claims = members().mapToDouble(draft::claim).sum();
    int[] whole = members().map(m -> (int) (HashSlot.COUNT * draft.claim(m) / claims)).toArray();
    int[] roundedUp =
        members()
            .filter(member -> !draft.member(member).isDraining())
            .boxed()
            .sorted(Comparator.comparing(member -> draft.count(member) <= whole[member]))
            .limit(HashSlot.COUNT - Arrays.stream(whole).sum())
            .mapToInt(Integer::intValue)
            .toArray();
    for (int member : roundedUp) {
      whole[member]++;
    }
    return whole;
  }

  boolean isSettled() {
    return members().allMatch(member -> draft.count(member) == quotas[member]);
  }

  /** Places every slot that has no owner. */
  void adoptOrphans() {
    int orphans = HashSlot.COUNT - members().map(draft::count).sum();
    fill(quotas, orphans, slot -> draft.owner(slot) == TableDraft.NOBODY);
  }

  /** Moves a part of the slots that members own beyond their quotas. */
  void step() {
    int[] ceilings = members().map(this::ceiling).toArray();
    int[] floors = members().map(this::floor).toArray();
    IntPredicate spare = slot -> draft.count(draft.owner(slot)) > floors[draft.owner(slot)];
    // A slot that was placed by load goes only once its owner has no others left to give.
    fill(ceilings, surplus(floors), spare.and(slot -> !draft.isPlacedByLoad(slot)));
    fill(ceilings, surplus(floors), spare.and(slot -> !draft.isSpread(slot)));
    fill(ceilings, surplus(floors), spare);
  }

  private int ceiling(int member) {
    return Math.min(quotas[member], draft.count(member) + stepOf(quotas[member]));
  }

  private int floor(int member) {
    int count = draft.count(member);
    return draft.member(member).isDraining()
        ? Math.max(0, count - stepOf(Math.max(count, HashSlot.COUNT / draft.size())))
        : quotas[member];
  }

  private static int stepOf(int slots) {
    return Math.ceilDiv(slots, STEPS);
  }

  private int surplus(int[] floors) {
    return members().map(member -> Math.max(0, draft.count(member) - floors[member])).sum();
  }

  /** Lets all virtual nodes reach back at the same pace, and take the free slots they meet. */
  private void fill(int[] ceilings, int atMost, IntPredicate isFree) {
    int[] takers = members().filter(member -> draft.count(member) < ceilings[member]).toArray();
    int[][] virtualNodes = new int[draft.size()][];
    int left = atMost;
    for (int distance = 0; distance < HashSlot.COUNT && left > 0 && takers.length > 0; distance++) {
      for (int taker : takers) {
        if (distance == 0) {
          virtualNodes[taker] = virtualNodesOf(taker);
        }
        for (int position : virtualNodes[taker]) {
          int slot = Math.floorMod(position - distance, HashSlot.COUNT);
          if (draft.count(taker) < ceilings[taker] && isFree.test(slot)) {
            draft.placeByRing(slot, taker);
            left--;
          }
        }
      }
      takers = Arrays.stream(takers).filter(m -> draft.count(m) < ceilings[m]).toArray();
    }
  }

  private int[] virtualNodesOf(int member) {
    double relativeWeight = draft.fairSlots(member) * draft.size() / HashSlot.COUNT;
    long id = HASHER.hashCharsToLong(draft.member(member).id());
    return IntStream.range(0, (int) Math.max(1, Math.round(MEAN_VIRTUAL_NODES * relativeWeight)))
        .map(index -> Math.floorMod(HASHER.hashLongLongToLong(id, index), HashSlot.COUNT))
        .toArray();
  }

  private IntStream members() {
    return IntStream.range(0, draft.size());
  }
}
