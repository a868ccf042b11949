package dev.heatsink.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heatsink.embedded.EmbeddedTargets;
import dev.heatsink.origin.OriginTargets;
import dev.heatsink.salt.SaltTargets;
import dev.heatsink.tier.DirectoryTargets;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/** Jazzer's way in. An input's first byte chooses the target, so that one process serves all. */
public final class Targets {
  /** The system property that narrows the targets to one. */
  static final String ONLY = "fuzz.only";

  static final List<Target> CHOSEN =
      Stream.of(
              CommandTargets.ALL,
              ReplyTargets.ALL,
              EmbeddedTargets.ALL,
              DirectoryTargets.ALL,
              SaltTargets.ALL,
              OriginTargets.ALL)
          .flatMap(List::stream)
          .filter(target -> List.of("", target.name()).contains(System.getProperty(ONLY, "")))
          .toList();

  /** Covers a few tables with an entry for each slot, and the checks' own work. */
  private static final int ALLOCATION_PER_INPUT = 4 << 20;

  private static final int ALLOCATION_PER_BYTE = 8 << 10;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Targets() {}

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length == 0) {
      return;
    }
    Target target = CHOSEN.get(Byte.toUnsignedInt(input[0]) % CHOSEN.size());
    String text = new String(input, 1, input.length - 1, ISO_8859_1);
    long most = ALLOCATION_PER_INPUT + (long) ALLOCATION_PER_BYTE * input.length;
    if (allocationOf(target, text) > most) { // the first time, it may have been loading classes
      assertThat(allocationOf(target, text)).as("bytes allocated").isLessThanOrEqualTo(most);
    }
  }

  private static long allocationOf(Target target, String text) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    target.property().accept(text);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}
