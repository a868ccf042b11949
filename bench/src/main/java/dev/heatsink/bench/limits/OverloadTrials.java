package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Verdict.require;

import dev.heatsink.bench.limits.Surge.Outcome;
import dev.heatsink.bench.load.Exchange;
import dev.heatsink.bench.load.LoadGenerator;
import dev.heatsink.bench.load.Shape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;

/**
 * Trials that offer a node ten times its capacity, and then a third of it. Each request is a script
 * that is dear at the origin, which keeps the capacity low enough for one thread to exceed tenfold.
 */
final class OverloadTrials {
  static final Duration DELAY = Duration.ofMillis(500);

  private static final int CLIENTS = 50;
  private static final int EXCESS = 10;
  private static final Duration SURGE = Duration.ofSeconds(8);
  private static final Duration SLICE = Duration.ofMillis(100);
  private static final int CALM_SLICES = 20;
  private static final String SCRIPT =
      "for i = 1, 60000 do end return redis.call('INCRBY', KEYS[1], ARGV[1])";

  /** With it, a node that kept all that is offered would run out of memory. */
  private static final String BALLAST = "x".repeat(1000);

  private record Run(
      double capacity, Outcome surge, Duration bystander, Memory memory, Duration recovery) {
    double served() {
      return perSecond(surge.servedMeanwhile);
    }

    @Override
    public String toString() {
      return ("capacity %,.0f/s; offered %,.0f/s, held back %,.0f/s, served %,.0f/s, refused %,.0f/s,"
              + " in %s; a bystander waited at most %,d ms; recovered in %.1f s")
          .formatted(
              capacity,
              perSecond(surge.offered),
              perSecond(surge.heldBack),
              served(),
              perSecond(surge.refused.getTotalCount()),
              memory,
              bystander.toMillis(),
              recovery.toMillis() / 1e3);
    }
  }

  private OverloadTrials() {}

  static String refusing(Lab lab) {
    Run run = run(lab, "");
    Histogram refusals = run.surge.refused;
    String finding =
        "%s; refusals took %,d ms at the median and %,d ms at p99"
            .formatted(run, millisAt(refusals, 50), millisAt(refusals, 99));
    double offered = perSecond(run.surge.offered);
    require(offered >= 0.95 * EXCESS * run.capacity, "too little was offered: " + finding);
    require(run.served() >= run.capacity / 2, "too little was served: " + finding);
    require(
        refusals.getTotalCount() > 0
            && millisAt(refusals, 50) <= DELAY.toMillis()
            && millisAt(refusals, 99) <= 4 * DELAY.toMillis(),
        "refusals were slow: " + finding);
    require(run.recovery.compareTo(DELAY.multipliedBy(4)) <= 0, "recovery was slow: " + finding);
    return finding;
  }

  static String holdingBack(Lab lab) {
    Run run = run(lab, BALLAST);
    require(run.surge.refused.getTotalCount() == 0, "requests were refused: " + run);
    require(run.surge.heldBack > 0, "nobody was held back: " + run);
    require(run.served() >= run.capacity / 2, "too little was served: " + run);
    return run.toString();
  }

  private static Run run(Lab lab, String ballast) {
    double capacity = capacity(lab, ballast);
    try (Surge clients = new Surge(lab.node.port(), CLIENTS, key -> adding(key, 1, ballast))) {
      Bystander bystander = new Bystander(lab.node.port());
      Outcome surge = clients.offer(EXCESS * capacity, SURGE);
      CompletableFuture<Memory> memory = Lab.inBackground(lab.node::memory);
      Duration recovery = recover(clients, capacity / 3);
      while (clients.unanswered() > 0) {
        clients.offer(0, SLICE); // a lost request ends in the trial's time limit
      }
      clients.requireRunOnceIn(lab);
      return new Run(capacity, surge, bystander.dismiss(), memory.join(), recovery);
    }
  }

  private static double capacity(Lab lab, String ballast) {
    List<Exchange> script = List.of(Exchange.of(adding("capacity", 0, ballast), ":0\r\n"));
    try (var load = new LoadGenerator(lab.node.port(), Shape.multiplexed(CLIENTS, 4), script)) {
      load.runFor(Duration.ofSeconds(2));
      long start = System.nanoTime();
      return load.runFor(Duration.ofSeconds(2)) * 1e9 / (System.nanoTime() - start);
    }
  }

  /** Offers ordinary load, and returns the time until two calm seconds of it begin. */
  private static Duration recover(Surge clients, double perSecond) {
    List<Outcome> slices = new ArrayList<>();
    while (true) {
      slices.add(clients.offer(perSecond, SLICE));
      int first = slices.size() - 1 - CALM_SLICES; // the last may rightly lack replies
      if (first >= 0
          && slices.subList(first, first + CALM_SLICES).stream().allMatch(OverloadTrials::isCalm)) {
        return SLICE.multipliedBy(first);
      }
    }
  }

  private static boolean isCalm(Outcome slice) {
    return slice.heldBack == 0
        && slice.served.getTotalCount() == slice.offered
        && slice.served.getMaxValue() <= SLICE.toNanos();
  }

  private static List<String> adding(String key, int amount, String ballast) {
    return List.of("EVAL", SCRIPT, "1", key, Integer.toString(amount), ballast);
  }

  private static double perSecond(long inSurge) {
    return (double) inSurge / SURGE.toSeconds();
  }

  private static long millisAt(Histogram nanos, int percentile) {
    return Duration.ofNanos(nanos.getValueAtPercentile(percentile)).toMillis();
  }
}
