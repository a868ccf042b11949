package dev.heatsink.embedded;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of INFO: the few fields that clients and benchmarks look for. */
final class InfoText {
  /** The Redis whose replies these are. From 7.4 on, clients would expect TTLs on hash fields. */
  static final String REDIS_VERSION = "7.2.0";

  private static final List<String> EVERY_SECTION = List.of("default", "all", "everything");

  private InfoText() {}

  static String text(Call call) {
    List<String> wanted = IntStream.range(1, call.count()).mapToObj(call::word).toList();
    boolean all = wanted.isEmpty() || wanted.stream().anyMatch(EVERY_SECTION::contains);
    return sections(call.client().store)
        .filter(section -> all || wanted.contains(section.title.toLowerCase(Locale.ROOT)))
        .map(section -> "# " + section.title + "\r\n" + String.join("\r\n", section.lines) + "\r\n")
        .collect(joining("\r\n"));
  }

  private static Stream<Section> sections(Store store) {
    return Stream.of(
        new Section("Server", List.of("redis_version:" + REDIS_VERSION, "redis_mode:standalone")),
        new Section(
            "Memory",
            List.of(
                "used_memory:" + store.usedBytes(),
                "maxmemory:" + store.limits().dataBytes(),
                "maxmemory_policy:noeviction")),
        new Section("Persistence", List.of("loading:0")),
        new Section("Stats", List.of("total_commands_processed:" + store.commandsProcessed())),
        new Section("Replication", List.of("role:master", "connected_slaves:0")),
        new Section("Cluster", List.of("cluster_enabled:0")));
  }

  private record Section(String title, List<String> lines) {}
}
