package dev.heatsink.faults.check;

import static dev.heatsink.faults.check.Verdict.Rule.ONCE;
import static dev.heatsink.faults.check.Verdict.Rule.ORDER;
import static dev.heatsink.faults.check.Verdict.Rule.REPLY;
import static dev.heatsink.faults.check.Verdict.Rule.STALENESS;
import static dev.heatsink.faults.check.Verdict.Rule.TOTAL;
import static dev.heatsink.faults.history.Cell.ABSENT;
import static dev.heatsink.faults.history.Lapse.Kind.DEPOSED;
import static dev.heatsink.faults.history.Lapse.Kind.MOVING;
import static dev.heatsink.faults.history.Result.Outcome.GARBLED;
import static dev.heatsink.faults.history.Result.Outcome.REFUSED;
import static dev.heatsink.faults.history.Result.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.faults.check.Verdict.Excuse;
import dev.heatsink.faults.check.Verdict.Rule;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Cell.Kind;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Each history that must fail stands beside the nearest one that must pass. */
class CheckerTest {
  private static final Cell DATA = Cell.of(Kind.REGISTER, "a", "data", "");
  private static final Cell FLAG = Cell.of(Kind.REGISTER, "a", "flag", "");
  private static final Cell FAR = Cell.of(Kind.REGISTER, "b", "flag", "");
  private static final Cell STALE = Cell.of(Kind.STALE, "a", "", "");
  private static final Cell COUNT = Cell.of(Kind.COUNTER, "a", "", "");
  private static final Cell SUM = Cell.of(Kind.SUM, "a", "", "");

  @Test
  void aReadSeesEveryWriteThatEndedBeforeIt() {
    passes(at(10, 20).write(DATA, 1).at(19, 30).read(DATA, 0));
    fails(ORDER, at(10, 20).write(DATA, 1).at(21, 30).read(DATA, 0));
  }

  @Test
  void onceAValueIsSeenNobodySeesTheOneBefore() {
    passes(at(10, 90).write(DATA, 1).at(20, 30).read(DATA, 1).at(25, 40).read(DATA, 0));
    fails(ORDER, at(10, 90).write(DATA, 1).at(20, 30).read(DATA, 1).at(35, 40).read(DATA, 0));
  }

  @Test
  void overlappingWritesTakeEitherOrderButOnlyOne() {
    Supplier<Story> both = () -> at(10, 20).write(DATA, 1).write(DATA, 2).at(30, 40);
    passes(both.get().read(DATA, 1));
    passes(both.get().read(DATA, 2));
    fails(ORDER, both.get().read(DATA, 1).read(DATA, 2));
  }

  @Test
  void aValueComesFromAWriteThatHasBegunAndWasNotRefused() {
    fails(ORDER, at(10, 20).read(DATA, 7));
    fails(ORDER, at(10, 20).read(DATA, 1).at(21, 30).write(DATA, 1));
    fails(ORDER, at(10, 20).write(DATA, 1).ended(REFUSED).read(DATA, 1));
    fails(ORDER, at(10, 20).read(DATA, ABSENT));
    fails(REPLY, at(10, 20).read(DATA, 0).ended(GARBLED));
  }

  @Test
  void anUnknownWriteRunsAtAnyLaterTimeButOnlyOnce() {
    Supplier<Story> lost =
        () -> at("a", 10, 20).write(DATA, 1).ended(UNKNOWN).at("a", 30, 40).write(DATA, 2);
    passes(lost.get().at(50, 60).read(DATA, 2));
    passes(lost.get().at(50, 60).read(DATA, 2).at(70, 80).read(DATA, 1));
    fails(ORDER, lost.get().at(21, 25).read(DATA, 1).at(70, 80).read(DATA, 1));
  }

  @Test
  void aPipelineTakesEffectInItsOrder() {
    passes(at(10, 20).write(DATA, 1).read(DATA, 0));
    fails(ORDER, at("a", 10, 20).write(DATA, 1).read(DATA, 0));
    fails(ORDER, at("a", 10, 20).read(DATA, 1).write(DATA, 1));
    fails(ORDER, at("a", 10, 20).write(DATA, 1).write(DATA, 2).at(30, 40).read(DATA, 1));
    fails(ORDER, at("a", 10, 20).increment(COUNT, 1, 2).increment(COUNT, 1, 1));
  }

  @Test
  void theNewFlagNeverComesWithTheOldData() {
    passes(published(FLAG).read(DATA, 0).read(FLAG, 1));
    fails(ORDER, published(FLAG).read(FLAG, 1).read(DATA, 0));
    fails(ORDER, published(FLAG).read(DATA, 0).and(FLAG, 1));
    fails(
        ORDER,
        at("a", 10, 20)
            .increment(COUNT, 1, 1)
            .write(FLAG, 1)
            .at("b", 10, 20)
            .read(FLAG, 1)
            .read(COUNT, 0));
  }

  @Test
  void aClusterKeepsOrderInASlotThatIsNotMoving() {
    fails(ORDER, published(FAR).read(FAR, 1).read(DATA, 0));
    passes(published(FAR).onCluster().read(FAR, 1).read(DATA, 0));
    passes(published(FAR).onCluster().read(FAR, 1).and(DATA, 0));
    Supplier<Story> torn = () -> published(FLAG).onCluster().read(FLAG, 1).read(DATA, 0);
    fails(ORDER, torn.get().at(21, 30).lapse(MOVING, DATA));
    passes(torn.get().at(15, 30).lapse(MOVING, DATA), Excuse.MOVING, 4);
    fails(ORDER, at("a", 10, 20).lapse(MOVING, COUNT).increment(COUNT, 1, 1).read(COUNT, 0));
  }

  @Test
  void aDeposedPrimaryShowsNothingOlderThanItsFailover() {
    Supplier<Story> deposed =
        () -> at(10, 20).write(DATA, 1).at(30, 90).lapse(DEPOSED, DATA).at(40, 50).write(DATA, 2);
    passes(deposed.get().at(60, 70).read(DATA, 1), Excuse.DEPOSED, 1);
    fails(ORDER, deposed.get().at(60, 70).read(DATA, 0));
    fails(ORDER, deposed.get().at(91, 95).read(DATA, 1));
  }

  @Test
  void aStaleReadIsAtMostItsBoundOld() {
    passes(at(10, 20).write(STALE, 1).at(20 + Story.BOUND, 500).read(STALE, 0));
    fails(STALENESS, at(10, 20).write(STALE, 1).at(21 + Story.BOUND, 500).read(STALE, 0));
  }

  @Test
  void aStaleSessionReadsItsOwnWritesAndNeverGoesBack() {
    passes(at("a", 10, 20).write(STALE, 1).at("b", 30, 40).read(STALE, 0));
    fails(STALENESS, at("a", 10, 20).write(STALE, 1).at("a", 30, 40).read(STALE, 0));
    passes(at(10, 20).write(STALE, 1).at("a", 30, 40).read(STALE, 0).read(STALE, 1));
    fails(STALENESS, at(10, 20).write(STALE, 1).at("a", 30, 40).read(STALE, 1).read(STALE, 0));
    fails(STALENESS, at("a", 10, 20).read(STALE, 1).write(STALE, 1));
  }

  @Test
  void anIncrementRunsOnce() {
    passes(at(10, 20).increment(COUNT, 2, 5).increment(COUNT, 3, 3).read(COUNT, 3));
    fails(ONCE, at(10, 20).increment(COUNT, 2, 4));
    fails(ONCE, at(10, 20).increment(COUNT, 1, 1).increment(COUNT, 1, 1));
    fails(ONCE, at(10, 20).increment(COUNT, 2, 2).read(COUNT, 1));
    fails(ORDER, at(10, 20).increment(COUNT, 2, 2).at(21, 30).read(COUNT, 0));
  }

  @Test
  void onlyUnknownIncrementsThatHaveBegunFillAGap() {
    passes(at(10, 20).increment(COUNT, 2, 0).ended(UNKNOWN).at(50, 60).read(COUNT, 2));
    fails(ONCE, at(10, 20).increment(COUNT, 2, 0).ended(UNKNOWN).at(50, 60).read(COUNT, 4));
    fails(ONCE, at(70, 80).increment(COUNT, 2, 0).ended(UNKNOWN).at(50, 60).read(COUNT, 2));
    fails(ONCE, at(10, 20).increment(COUNT, 2, 0).ended(REFUSED).at(50, 60).read(COUNT, 2));
  }

  @Test
  void aTotalHasEachAcknowledgedAddOnce() {
    Supplier<Story> adds = () -> at(10, 20).add(SUM, 5).add(SUM, 1).ended(UNKNOWN).at(30, 40);
    passes(adds.get().read(SUM, 5).read(SUM, 6));
    fails(TOTAL, adds.get().read(SUM, 4));
    fails(TOTAL, adds.get().read(SUM, 7));
    fails(TOTAL, adds.get().read(SUM, 7).at(41, 50).add(SUM, 1));
    passes(adds.get().read(SUM, 5).read(SUM, 7).at(35, 38).add(SUM, 1));
  }

  @Test
  void anIncrementOfATotalReturnsEveryEarlierAddAndItsOwn() {
    Supplier<Story> added = () -> at(10, 20).add(SUM, 5).at(30, 40);
    passes(added.get().increment(SUM, 1, 6).at(50, 60).read(SUM, 6));
    fails(TOTAL, added.get().increment(SUM, 1, 1).at(50, 60).read(SUM, 6));
    fails(TOTAL, added.get().increment(SUM, 1, 5));
    fails(TOTAL, added.get().increment(SUM, 1, 7));
    fails(TOTAL, added.get().increment(SUM, 1, 6).at(50, 60).read(SUM, 5));
    passes(added.get().increment(SUM, 1, 0).ended(UNKNOWN).at(50, 60).read(SUM, 5));
    passes(added.get().increment(SUM, 1, 1).at(5, 35).lapse(DEPOSED, SUM), Excuse.DEPOSED, 1);
  }

  @Test
  void aLossLeavesExactlyWhatTheOriginKept() {
    Supplier<Story> failedOver =
        () -> at(1, 2).write(DATA, 1).at(3, 4).write(DATA, 2).at(10, 20).reset(DATA, 1);
    passes(failedOver.get().at(5, 6).read(DATA, 2).at(30, 40).read(DATA, 1));
    passes(failedOver.get().at(15, 40).read(DATA, 2));
    fails(ORDER, failedOver.get().at(5, 6).read(DATA, 1));
    fails(ORDER, failedOver.get().at(30, 40).read(DATA, 2));
    fails(ORDER, failedOver.get().at(30, 40).read(DATA, 0));
    fails(ORDER, failedOver.get().at(21, 22).write(DATA, 3).at(30, 40).read(DATA, 1));
    passes(failedOver.get().at(15, 40).read(DATA, 1), Excuse.IN_FLIGHT, 1);
  }

  @Test
  void anExpiredKeyIsGoneOnTimeAndNoSooner() {
    passes(at(10, 20).reset(DATA, ABSENT).read(DATA, 0).read(DATA, ABSENT), Excuse.IN_FLIGHT, 0);
    fails(ORDER, at(10, 20).reset(DATA, ABSENT).at(21, 30).read(DATA, 0));
    fails(ORDER, at(10, 20).reset(DATA, ABSENT).at(1, 9).read(DATA, ABSENT));
  }

  @Test
  void aCounterGoesOnFromWhatTheOriginKept() {
    Supplier<Story> failedOver = () -> at(1, 2).increment(COUNT, 5, 5).at(10, 20).reset(COUNT, 2);
    passes(failedOver.get().at(30, 40).increment(COUNT, 3, 5));
    fails(ONCE, failedOver.get().at(30, 40).increment(COUNT, 3, 8));
    passes(
        failedOver.get().at(15, 25).increment(COUNT, 1, 3).at(30, 40).read(COUNT, 3),
        Excuse.IN_FLIGHT,
        1);
  }

  @Test
  void aLossExcusesOnlyTheAddsThatWereNotYetInTheKey() {
    Supplier<Story> damaged =
        () ->
            at(1, 2).add(SUM, 9).at(10, 20).keepsAtLeast(SUM, 7).at(21, 22).add(SUM, 1).at(30, 40);
    passes(damaged.get().read(SUM, 8).read(SUM, 10), Excuse.AT_RISK, 2);
    fails(TOTAL, damaged.get().read(SUM, 7));
    fails(TOTAL, damaged.get().read(SUM, 11));
    Supplier<Story> flushed = () -> at(1, 2).add(SUM, 9).at(10, 20).reset(SUM, 0).at(30, 40);
    passes(flushed.get().read(SUM, 0));
    fails(TOTAL, flushed.get().read(SUM, 1));
  }

  @Test
  void oneOldReadIsFoundInALongHistoryAndReportedWithoutTheRest() {
    Story story = new Story();
    for (int i = 1; i <= 20_000; i++) {
      story.at("a", 10L * i, 10L * i + 5).write(DATA, i).increment(COUNT, 1, i);
      story.at("b", 10L * i + 6, 10L * i + 9).read(DATA, i).and(COUNT, i);
    }
    passes(story);
    story.at(150_000, 150_001).read(COUNT, 14_998);
    assertThat(story.verdict().anomalies())
        .singleElement()
        .satisfies(anomaly -> assertThat(anomaly.evidence()).contains("gave 14998"))
        .satisfies(anomaly -> assertThat(anomaly.evidence().lines()).hasSizeLessThan(10));
  }

  /** One connection sets the data and then a flag, as another begins to read. */
  private static Story published(Cell flag) {
    return at("a", 10, 20).write(DATA, 1).write(flag, 1).at("b", 10, 20);
  }

  private static Story at(long from, long to) {
    return new Story().at(from, to);
  }

  private static Story at(String session, long from, long to) {
    return new Story().at(session, from, to);
  }

  private static void passes(Story story) {
    assertThat(story.verdict().anomalies()).isEmpty();
  }

  private static void passes(Story story, Excuse excuse, long excused) {
    passes(story);
    assertThat(story.verdict().excused(excuse)).isEqualTo(excused);
  }

  private static void fails(Rule rule, Story story) {
    assertThat(story.breaches()).containsExactly(rule);
  }
}
