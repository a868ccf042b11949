package dev.heatsink.cli;

import dev.heatsink.core.route.HashSlot;
import io.vertx.core.json.JsonObject;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The demo's chapters. Each changes the traffic, waits for the tier's answer, and reports it. */
final class DemoStory {
  private static final String SALTED_ADDS = "heatsink_salted_adds_total";
  private static final int SALE_READS_PER_SECOND = 12_000;
  private static final Duration SCENE = Duration.ofSeconds(2);

  /** While the demo keeps running, the sale swells and ebbs, and likes come in each wave's rise. */
  private static final int WAVE_SECONDS = 60;

  private static final int LIKING_SECONDS = 25;

  private final DemoTier tier;
  private final FlashSale shop;
  private final DemoClock clock;
  private final PrintWriter out;

  DemoStory(DemoTier tier, FlashSale shop, DemoClock clock, PrintWriter out) {
    this.tier = tier;
    this.shop = shop;
    this.clock = clock;
    this.out = out;
  }

  void tell() {
    out.printf("Dashboard: %s%n%n", tier.dashboard());
    anOrdinaryDay();
    aProductGoesViral();
    itsCounterIsSalted();
    aNodeJoins();
    theCounterIsFolded();
    shop.check();
    out.printf("%nAll %,d pages were right, and no request failed.%n", shop.pagesChecked());
  }

  /** Sends traffic until the clock is stopped, or a check fails. */
  void goOn() {
    for (int second = 0; ; second = (second + 1) % WAVE_SECONDS) {
      double swell = 1 + Math.sin(2 * Math.PI * second / WAVE_SECONDS) / 3;
      shop.readSaleProduct((int) (swell * SALE_READS_PER_SECOND));
      if (second == 0) {
        shop.startLiking();
      } else if (second == LIKING_SECONDS) {
        shop.stopLiking();
      }
      clock.pause(Duration.ofSeconds(1));
      shop.check();
    }
  }

  private void anOrdinaryDay() {
    out.printf(
        "1. An ordinary day: %d SDK clients read %,d products through %d nodes on %s.%n",
        FlashSale.CLIENTS, FlashSale.PRODUCTS, tier.size(), tier.origin());
    shop.open();
    await("the nodes to form a ring", this::allNodesOwnSlots);
    reportLoad();
  }

  private void aProductGoesViral() {
    out.printf("2. %s goes viral.%n", shop.saleKey());
    shop.readSaleProduct(SALE_READS_PER_SECOND);
    double seconds = await("the product to be pinned", () -> tier.treats(shop.saleKey(), "pinned"));
    out.printf("   It is pinned within %.1f s, and its reads are still exact.%n", seconds);
    reportLoad();
  }

  private void itsCounterIsSalted() {
    out.printf("3. Everyone likes it, and the counter %s turns write-hot.%n", shop.counterKey());
    shop.startLiking();
    double seconds =
        await(
            "the counter to be salted, which takes 1,000 adds a second",
            () -> tier.read().sum(SALTED_ADDS) > 0);
    clock.pause(SCENE);
    out.printf(
        "   It is salted within %.1f s. %,d adds went to sub-keys; a read still sees all %,d likes.%n",
        seconds, tier.read().sum(SALTED_ADDS), shop.checkedLikes());
    shop.stopLiking();
  }

  private void aNodeJoins() {
    out.println("4. Another node joins, under load.");
    String address = tier.addNode();
    await("the new node to get slots", this::allNodesOwnSlots);
    clock.pause(SCENE);
    int slots =
        tier.members().stream()
            .filter(member -> address.equals(member.getString("address")))
            .mapToInt(member -> member.getInteger("slots"))
            .sum();
    out.printf("   %s has taken over %,d of %,d slots.%n", address, slots, HashSlot.COUNT);
  }

  private void theCounterIsFolded() {
    out.println("5. The likes have stopped, so the counter cools.");
    await("the counter to be folded", () -> !tier.isSalted(shop.counterKey()));
    out.printf(
        "   It is folded into one key again. Likes acknowledged: %,d; in the origin: %,d.%n",
        shop.likesAcknowledged(), shop.checkedLikes());
  }

  private void reportLoad() {
    DemoTier.Reading before = tier.read();
    clock.pause(SCENE);
    DemoTier.Reading after = tier.read();
    long requests = after.perSecondSince(before, "heatsink_requests_total");
    long commands = after.perSecondSince(before, "heatsink_origin_commands_total");
    double relief = 100 - 100.0 * commands / requests;
    out.printf(
        "   %,d requests a second become %,d commands at the origin%s.%n",
        requests, commands, relief >= 25 ? ": %.0f%% are kept off it".formatted(relief) : "");
  }

  private boolean allNodesOwnSlots() {
    List<JsonObject> members = tier.members();
    return members.size() == tier.size()
        && members.stream().allMatch(member -> member.getInteger("slots") > 0);
  }

  private double await(String event, BooleanSupplier happened) {
    return clock.await(
        event,
        () -> {
          shop.check();
          return happened.getAsBoolean();
        });
  }
}
