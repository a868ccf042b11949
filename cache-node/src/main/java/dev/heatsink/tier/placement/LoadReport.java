package dev.heatsink.tier.placement;

import static dev.heatsink.core.link.Checks.require;

import dev.heatsink.core.route.HashSlot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;

/**
 * What one member did in one interval of about half a second: how long its loops were busy, its
 * heaviest slots one by one, and two sums, for its other slots and for slots that are not its own.
 * Immutable.
 */
public final class LoadReport {
  private static final int MAX_LISTED = 128;
  private static final int FORMAT = 1;
  private static final Comparator<Listed> HEAVIEST_FIRST =
      Comparator.<Listed>comparingDouble(listed -> -listed.traffic().work())
          .thenComparingInt(Listed::slot);

  /** Requests, and the bytes that they and their replies carried. */
  record Traffic(long requests, long bytes) {
    static final Traffic NONE = new Traffic(0, 0);

    /** Only ranks slots within a member: between members, busy time sets the price of work. */
    private static final double BYTES_PER_REQUEST = 4096;

    Traffic {
      require(requests >= 0 && bytes >= 0, "requests and bytes must not be negative");
    }

    Traffic plus(Traffic more) {
      return new Traffic(requests + more.requests, bytes + more.bytes);
    }

    double work() {
      return requests + bytes / BYTES_PER_REQUEST;
    }
  }

  record Listed(int slot, Traffic traffic) {}

  private final long tableVersion;
  private final long endMillis;
  private final long intervalNanos;
  private final long busyNanos;
  private final List<Listed> heaviest;
  private final Traffic rest;
  private final Traffic foreign;

  private LoadReport(
      long tableVersion,
      long endMillis,
      long intervalNanos,
      long busyNanos,
      List<Listed> heaviest,
      Traffic rest,
      Traffic foreign) {
    require(
        endMillis >= 0 && intervalNanos > 0 && busyNanos >= 0,
        "invalid load report: its interval must be positive, and no time negative");
    this.tableVersion = tableVersion;
    this.endMillis = endMillis;
    this.intervalNanos = intervalNanos;
    this.busyNanos = busyNanos;
    this.heaviest = List.copyOf(heaviest);
    this.rest = rest;
    this.foreign = foreign;
  }

  /**
   * Sums up an interval. The arrays are not kept.
   *
   * @param table the table that the member knew when the interval <em>began</em>
   * @param member the member's id
   * @param endMillis when the interval ended, on the clock that {@link Balancer#next} is given
   * @param interval how long it lasted
   * @param busy how long the member's event loops worked in it, summed over the loops
   * @param requests the interval's requests by slot, for all 16,384, whoever owns them
   * @param bytes the bytes of those requests and their replies, by slot
   */
  public static LoadReport of(
      SlotTable table,
      String member,
      long endMillis,
      Duration interval,
      Duration busy,
      long[] requests,
      long[] bytes) {
    require(
        requests.length == HashSlot.COUNT && bytes.length == HashSlot.COUNT,
        "requests and bytes must have one count for each slot");
    BitSet served = table.servedBy(member);
    PriorityQueue<Listed> listed = new PriorityQueue<>(HEAVIEST_FIRST.reversed());
    Traffic rest = Traffic.NONE;
    Traffic foreign = Traffic.NONE;
    for (int slot = 0; slot < HashSlot.COUNT; slot++) {
      if (requests[slot] == 0 && bytes[slot] == 0) {
        continue;
      }
      Traffic traffic = new Traffic(requests[slot], bytes[slot]);
      if (!served.get(slot)) {
        foreign = foreign.plus(traffic);
      } else if (listed.size() < MAX_LISTED) {
        listed.add(new Listed(slot, traffic));
      } else if (traffic.work() > listed.element().traffic().work()) {
        rest = rest.plus(listed.remove().traffic());
        listed.add(new Listed(slot, traffic));
      } else {
        rest = rest.plus(traffic);
      }
    }
    List<Listed> heaviest = listed.stream().sorted(HEAVIEST_FIRST).toList();
    return new LoadReport(
        table.version(), endMillis, interval.toNanos(), busy.toNanos(), heaviest, rest, foreign);
  }

  /**
   * Reads what {@link #encode} wrote.
   *
   * @throws IllegalArgumentException if the bytes are not a whole, consistent report
   */
  public static LoadReport decode(byte[] bytes) {
    Decoder in = new Decoder("load report", FORMAT, bytes);
    long tableVersion = in.number();
    long endMillis = in.number();
    long intervalNanos = in.number();
    long busyNanos = in.number();
    Traffic rest = new Traffic(in.number(), in.number());
    Traffic foreign = new Traffic(in.number(), in.number());
    List<Listed> heaviest = new ArrayList<>();
    BitSet seen = new BitSet();
    for (int left = in.number("the number of slots", 0, MAX_LISTED); left > 0; left--) {
      int slot = in.number("a slot", 0, HashSlot.COUNT - 1);
      in.require(!seen.get(slot), "it lists a slot twice");
      seen.set(slot);
      heaviest.add(new Listed(slot, new Traffic(in.number(), in.number())));
    }
    in.end();
    return new LoadReport(
        tableVersion, endMillis, intervalNanos, busyNanos, heaviest, rest, foreign);
  }

  /** Returns the report as bytes, which are not text: under 1 kB as a rule, and never 2.7 kB. */
  public byte[] encode() {
    Encoder out = new Encoder(FORMAT);
    out.number(tableVersion).number(endMillis).number(intervalNanos).number(busyNanos);
    out.number(rest.requests()).number(rest.bytes());
    out.number(foreign.requests()).number(foreign.bytes());
    out.number(heaviest.size());
    for (Listed listed : heaviest) {
      out.number(listed.slot());
      out.number(listed.traffic().requests()).number(listed.traffic().bytes());
    }
    return out.toBytes();
  }

  /** Returns the version of the table that it was measured under. */
  long tableVersion() {
    return tableVersion;
  }

  long endMillis() {
    return endMillis;
  }

  /** Returns how many event loops the member kept busy: 0.5 is one loop for half the time. */
  public double load() {
    return (double) busyNanos / intervalNanos;
  }

  public double requestsPerSecond() {
    return perSecond(requests());
  }

  double requests() {
    return heaviest.stream().mapToDouble(listed -> listed.traffic().requests()).sum()
        + rest.requests()
        + foreign.requests();
  }

  List<Listed> heaviest() {
    return heaviest;
  }

  /** Returns all its work, as requests a second; so do the three methods that follow. */
  double work() {
    return heaviest.stream().mapToDouble(this::workOf).sum() + restWork() + foreignWork();
  }

  double workOf(Listed listed) {
    return perSecond(listed.traffic().work());
  }

  double restWork() {
    return perSecond(rest.work());
  }

  double foreignWork() {
    return perSecond(foreign.work());
  }

  private double perSecond(double count) {
    return count * 1e9 / intervalNanos;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof LoadReport report && Arrays.equals(encode(), report.encode());
  }

  @Override
  public int hashCode() {
    return Objects.hash(tableVersion, endMillis, busyNanos);
  }
}
