package dev.heatsink.tier.placement;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What a run of reports says about each member. Busy time is noisy and counts are not, so load is
 * taken as the latest count of work times the average price that the member has paid for it.
 */
final class Gauges {
  private static final int AVERAGED_REPORTS = 24;
  private static final int REPORTS_TO_TRUST = 3;
  private static final double DOUBT_OF_ONE_REPORT = 0.3;

  /** How far one report can differ from the average and count in full: a pause is not a trend. */
  private static final double MAX_SURPRISE = 1.5;

  /** A member with next to no work is still a little busy, which is not a price of work. */
  private static final double MAX_PRICE = 4;

  /**
   * The loads of the busiest member between which prices come to count. A quiet loop spends its
   * time on waking up, however much it then does, so its price says little about what it could
   * take.
   */
  private static final double QUIET_LOAD = 0.25;

  private static final double BUSY_LOAD = 0.5;

  /** Evidence of overload is in standard deviations. It takes this much... */
  private static final double PROOF = 3.5;

  /** ...which one report cannot give, unless it shows what the last step left undone. */
  private static final double MAX_EVIDENCE = 3;

  private static final double EVIDENCE_AFTER_A_STEP = 2;

  /** What each report takes off the evidence, so that chance does not add up. */
  private static final double ALLOWANCE = 0.5;

  /** A level's standard deviation however many the requests, since prices waver too. */
  private static final double MIN_NOISE = 0.02;

  /** One member's history. */
  static final class Gauge {
    private long pricedAt = -1;
    private int reports;
    private double price = 1;
    private long judgedAt = -1;
    private long judgedVersion = -1;
    private double evidence;

    /** Returns the member's busy time for a unit of work, over that of the whole tier. */
    double price() {
      return price;
    }

    private boolean isTrusted() {
      return reports >= REPORTS_TO_TRUST;
    }

    /**
     * Adds a report to the evidence, and returns whether the member is now known to be overloaded.
     * The evidence is a cumulative sum, so few requests or a small excess just take more reports.
     */
    boolean isOverloaded(LoadReport report, double level) {
      if (report.endMillis() != judgedAt) {
        judgedAt = report.endMillis();
        evidence = report.tableVersion() == judgedVersion ? evidence : EVIDENCE_AFTER_A_STEP;
        judgedVersion = report.tableVersion();
        double doubt = DOUBT_OF_ONE_REPORT * (1.0 / reports - 1.0 / AVERAGED_REPORTS);
        double noise = Math.max(MIN_NOISE, 1 / Math.sqrt(Math.max(1, report.requests())));
        double deviations = (level - Burden.HIGH - doubt) / noise - ALLOWANCE;
        evidence = Math.max(0, Math.min(PROOF, evidence) + Math.min(MAX_EVIDENCE, deviations));
      }
      return isTrusted() && evidence > PROOF;
    }

    private void add(LoadReport report, double tierPrice, double credence) {
      if (report.endMillis() == pricedAt) {
        return;
      }
      pricedAt = report.endMillis();
      double work = report.work();
      double paid = work == 0 ? price : Math.pow(report.load() / work / tierPrice, credence);
      if (isTrusted()) {
        paid = within(MAX_SURPRISE, price, paid);
      }
      reports = Math.min(reports + 1, AVERAGED_REPORTS);
      price += (within(MAX_PRICE, 1, paid) - price) / reports;
    }

    private static double within(double factor, double centre, double value) {
      return Math.clamp(value, centre / factor, centre * factor);
    }
  }

  private final Map<String, Gauge> gauges = new HashMap<>();

  /** Takes in recent reports of a tier that has work, and forgets members that have none. */
  void update(Map<String, LoadReport> recent) {
    double busy = recent.values().stream().mapToDouble(LoadReport::load).sum();
    double work = recent.values().stream().mapToDouble(LoadReport::work).sum();
    double busiest = recent.values().stream().mapToDouble(LoadReport::load).max().orElse(0);
    double credence = Math.clamp((busiest - QUIET_LOAD) / (BUSY_LOAD - QUIET_LOAD), 0, 1);
    gauges.keySet().retainAll(recent.keySet());
    recent.forEach((id, report) ->
        gauges.computeIfAbsent(id, _ -> new Gauge()).add(report, busy / work, credence));
  }

  Gauge of(String member) {
    return Objects.requireNonNull(gauges.get(member));
  }
}
