package dev.heatsink.admin;

import dev.heatsink.core.link.Counters;
import dev.heatsink.heat.HotKey;
import dev.heatsink.salt.Keeper;
import dev.heatsink.salt.Salts;
import dev.heatsink.steer.Helm;
import dev.heatsink.tier.Tier;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the admin port can see of its node. It is called on the admin loop. */
public interface NodeStatus {
  /** Returns why the node cannot serve, or null if it can. */
  @Nullable String problem();

  /** Asks every loop, and gives the hot keys, hottest first. */
  Future<List<HotKey>> hotKeys();

  List<Counters> counters();

  Tier tier();

  Salts.View salts();

  Keeper saltKeeper();

  Helm helm();
}
