package dev.heatsink.cli;

import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Shows a node at work, with nothing but this process. */
@Command(name = "demo", description = "Send a flash sale to a node on the embedded origin.")
final class DemoCommand implements Callable<Integer> {
  private static final double SALE_SHARE = 0.9;

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    try (Node node = Node.start(NodeSettings.builder().port(0).adminPort(0).threads(1).build());
        FlashSale shop = new FlashSale(node.port())) {
      shop.stockShelves();
      out.printf(
          "A node on the embedded origin holds a shop of %,d products.%n%n", FlashSale.PRODUCTS);

      out.println("An ordinary day: visitors spread over all products.");
      report(out, shop.run(Duration.ofMillis(1500), 0), hotKeys(node));

      out.printf(
          "A flash sale: %.0f%% of visitors read product %d, and each of their views is counted.%n",
          100 * SALE_SHARE, FlashSale.ON_SALE);
      report(out, shop.run(Duration.ofSeconds(3), SALE_SHARE), hotKeys(node));

      long acknowledged = shop.saleViewsAcknowledged();
      long stored = shop.saleViewsStored();
      out.printf(
          "Every page was checked. Views acknowledged: %,d; in the origin: %,d.%n",
          acknowledged, stored);
      out.println("With your own Redis: ./heatsink node --origin redis://127.0.0.1:6379");
      return acknowledged == stored ? 0 : 1;
    }
  }

  private static void report(PrintWriter out, FlashSale.Load load, JsonArray hotKeys) {
    if (hotKeys.isEmpty()) {
      out.println("  No key is hot.");
    } else {
      out.printf("  %-14s %10s %10s  %s%n", "Hot key", "reads/s", "writes/s", "treatment");
    }
    for (int i = 0; i < hotKeys.size(); i++) {
      JsonObject key = hotKeys.getJsonObject(i);
      out.printf(
          "  %-14s %,10d %,10d  %s%n",
          key.getString("key"),
          key.getLong("readsPerSecond"),
          key.getLong("writesPerSecond"),
          key.getString("treatment"));
    }
    double share = 100.0 * load.originCommands() / load.requests();
    out.printf(
        "  %,d requests became %,d commands at the origin: %s.%n%n",
        load.requests(),
        load.originCommands(),
        share < 95
            ? "%.0f%% of the load was kept off it".formatted(100 - share)
            : "it gets it all");
  }

  private static JsonArray hotKeys(Node node) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + node.adminPort() + "/api/hot-keys");
    try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new JsonArray(Buffer.buffer(body.readAllBytes()));
    }
  }
}
