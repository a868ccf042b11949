package dev.heatsink.bench.load;

import dev.heatsink.testkit.RawClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** PUBLISH of 100 bytes. Each subscriber must get every message before a round ends. */
public record Broadcast(int subscribers, Shape shape) implements Work {
  private static final String MESSAGE = Exchange.value("news", 0, 100);

  /** A fresh channel for each generator, as the last one's subscribers may not have gone yet. */
  private static final AtomicInteger CHANNELS = new AtomicInteger();

  @Override
  public List<Exchange> fill() {
    return List.of();
  }

  @Override
  public List<Exchange> script() {
    return List.of();
  }

  @Override
  public LoadGenerator connect(Endpoint server, List<Exchange> unused) {
    String channel = "news:" + CHANNELS.incrementAndGet();
    Exchange publish =
        Exchange.of(List.of("PUBLISH", channel, MESSAGE), ":" + subscribers + "\r\n");
    Exchange delivery =
        Exchange.of(List.of(), RawClient.encode(List.of("message", channel, MESSAGE)));
    LoadGenerator generator = new LoadGenerator(server, shape, List.of(publish));
    for (int i = 0; i < subscribers; i++) {
      generator.subscribe(server, channel, delivery);
    }
    return generator;
  }
}
