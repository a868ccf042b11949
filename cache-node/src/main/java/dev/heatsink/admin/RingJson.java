package dev.heatsink.admin;

import dev.heatsink.tier.Listing;
import dev.heatsink.tier.RingStatus;
import dev.heatsink.tier.placement.LoadReport;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;

/** The body of {@code /api/ring}. */
final class RingJson {
  private RingJson() {}

  static JsonObject of(RingStatus ring) {
    JsonArray spread = new JsonArray();
    ring.spread()
        .forEach((slot, ids) -> spread.add(new JsonObject().put("slot", slot).put("nodes", ids)));
    return new JsonObject()
        .put("tier", ring.tier())
        .put("version", ring.version())
        .put("problem", ring.problem())
        .put("nodes", new JsonArray(ring.nodes().stream().map(row -> of(ring, row)).toList()))
        .put("spread", spread);
  }

  private static JsonObject of(RingStatus ring, RingStatus.Row row) {
    Listing member = row.member();
    LoadReport load = row.load();
    int clusterPort = member.clusterPort();
    return new JsonObject()
        .put("id", member.id())
        .put("address", member.address())
        .put("clusterAddress", clusterPort == 0 ? null : member.addressAt(clusterPort))
        .put("zone", member.zone())
        .put("weight", member.weight())
        .put("slots", row.slots())
        .put("load", load == null ? null : Math.round(1000 * load.load()) / 1000.0)
        .put("requestsPerSecond", load == null ? null : Math.round(load.requestsPerSecond()))
        .put("draining", member.draining())
        .put("leader", member.id().equals(ring.leader()))
        .put("self", member.id().equals(ring.self()));
  }
}
