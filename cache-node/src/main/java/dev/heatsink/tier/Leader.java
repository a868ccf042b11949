package dev.heatsink.tier;

import static java.util.stream.Collectors.toMap;

import dev.heatsink.heat.KeyHint;
import dev.heatsink.tier.placement.Balancer;
import dev.heatsink.tier.placement.SlotTable;
import java.util.List;
import java.util.Map;

/** One member's term with the balancer's lease. */
final class Leader {
  /** Bounds the copies that one step of a hand-off makes the origin fill at once. */
  private static final int MAX_HANDED_KEYS = 256;

  private final Balancer balancer = new Balancer();

  /** Returns the edition with its next table, and the hot keys of the slots that this moves. */
  Edition place(Edition edition, Map<String, Report> reports, long nowMillis) {
    SlotTable before = edition.table();
    SlotTable after =
        balancer.next(
            before,
            edition.members().stream().map(Listing::asMember).toList(),
            reports.entrySet().stream().collect(toMap(Map.Entry::getKey, e -> e.getValue().load())),
            nowMillis);
    if (after.version() == before.version()) {
      return edition;
    }
    List<KeyHint> handOff =
        reports.values().stream()
            .flatMap(report -> report.hotKeys().stream())
            .filter(key -> !before.servers(key.slot()).containsAll(after.servers(key.slot())))
            .distinct()
            .limit(MAX_HANDED_KEYS)
            .toList();
    return new Edition(edition.leader(), edition.members(), after, handOff);
  }
}
