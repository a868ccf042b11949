package dev.heatsink.bench.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.limit.Limits;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.util.internal.PlatformDependent;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The process behind a {@link CappedNode}. It prints its ports, answers each order on its input
 * with the memory that it then uses, and ends with its input.
 */
final class NodeMain {
  /** The last two are faults on purpose, to show that the checks can see them. */
  enum Order {
    MEASURE,
    LEAK,
    HOARD
  }

  /** The system property that stands for {@code --overload-delay}. */
  static final String OVERLOAD_MILLIS = "overloadMillis";

  private static final int HOARD_BYTES = 12 << 20;
  private static final List<byte[]> HOARDED = new ArrayList<>();

  private NodeMain() {}

  public static void main(String[] arguments) throws IOException {
    Duration overloadDelay = Duration.ofMillis(Long.getLong(OVERLOAD_MILLIS, 0));
    NodeSettings.Builder settings =
        NodeSettings.builder()
            .origin(arguments[0])
            .port(0)
            .adminPort(0)
            .threads(2)
            .limits(Limits.DEFAULT.withOverloadDelay(overloadDelay))
            .originTimeout(Duration.ofMinutes(1)); // a stall must not end in a lost link
    try (Node node = Node.start(settings.build())) {
      System.out.println(node.port() + " " + node.adminPort());
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
      for (String order = orders.readLine(); order != null; order = orders.readLine()) {
        switch (Order.valueOf(order)) {
          case LEAK -> PooledByteBufAllocator.DEFAULT.directBuffer();
          case HOARD -> HOARDED.add(new byte[HOARD_BYTES]);
          case MEASURE -> {}
        }
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        System.out.println(heap + " " + directBytes());
      }
    }
  }

  // Which of the two counts Netty's memory depends on the JVM.
  private static long directBytes() {
    return Math.max(
        PlatformDependent.usedDirectMemory(),
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum());
  }
}
