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

  /** One member's history. */
  static final class Gauge {
    private long pricedAt = -1;
    private int reports;
    private double price = 1;
    private long judgedAt = -1;
    private long judgedVersion = -1;
    private boolean wasOverloaded;
    private boolean isOverloaded;

    /** Returns the member's busy time for a unit of work, over that of the whole tier. */
    double price() {
      return price;
    }

    boolean isTrusted() {
      return reports >= REPORTS_TO_TRUST;
    }

    /** Returns the part by which the price may be off for want of reports. */
    double doubt() {
      return DOUBT_OF_ONE_REPORT * (1.0 / reports - 1.0 / AVERAGED_REPORTS);
    }

    /**
     * Notes the verdict on a report, and returns whether it is the second bad one in a row. The
     * first under a new table needs no second, as it shows what the last step left undone.
     */
    boolean confirms(LoadReport report, boolean overloaded) {
      if (report.endMillis() != judgedAt) {
        judgedAt = report.endMillis();
        wasOverloaded = isOverloaded || report.tableVersion() != judgedVersion;
        judgedVersion = report.tableVersion();
      }
      isOverloaded = overloaded;
      return wasOverloaded && isOverloaded;
    }

    private void add(LoadReport report, double tierPrice) {
      if (report.endMillis() == pricedAt) {
        return;
      }
      pricedAt = report.endMillis();
      double work = report.work();
      double paid = work == 0 ? price : report.load() / work / tierPrice;
      if (isTrusted()) {
        paid = within(MAX_SURPRISE, price, paid);
      }
      reports = Math.min(reports + 1, AVERAGED_REPORTS);
      price += (within(MAX_PRICE, 1, paid) - price) / reports;
    }

    private static double within(double factor, double centre, double value) {
      return Math.max(centre / factor, Math.min(centre * factor, value));
    }
  }

  private final Map<String, Gauge> gauges = new HashMap<>();

  /** Takes in recent reports of a tier that has work, and forgets members that have none. */
  void update(Map<String, LoadReport> recent) {
    double busy = recent.values().stream().mapToDouble(LoadReport::load).sum();
    double work = recent.values().stream().mapToDouble(LoadReport::work).sum();
    gauges.keySet().retainAll(recent.keySet());
    recent.forEach(
        (id, report) -> gauges.computeIfAbsent(id, unused -> new Gauge()).add(report, busy / work));
  }

  Gauge of(String member) {
    return Objects.requireNonNull(gauges.get(member));
  }
}
