package dev.heatsink.fuzz;

import java.util.List;
import java.util.function.Consumer;

/**
 * A parser as the fuzzer sees it. In its strings one char stands for one byte.
 *
 * @param property throws if an input shows a fault
 * @param seeds where the search starts: valid inputs, and those that once found a fault
 */
public record Target(String name, Consumer<String> property, List<String> seeds) {
  public static Target of(String name, Consumer<String> property, String... seeds) {
    return new Target(name, property, List.of(seeds));
  }
}
