package dev.heatsink.admin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Counters;
import dev.heatsink.heat.Heat;
import dev.heatsink.heat.HotKey;
import dev.heatsink.move.Moves;
import dev.heatsink.rules.RuleKeeper;
import dev.heatsink.salt.SaltKeeper;
import dev.heatsink.salt.Salts;
import dev.heatsink.steer.Helm;
import dev.heatsink.tier.Tier;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the admin port can see of its node. It is called on the admin loop. */
public interface NodeStatus {
  /** Returns why the node cannot serve, or null if it can. */
  @Nullable String problem();

  /** Asks every loop, and gives the hot keys, hottest first. */
  Future<List<HotKey>> hotKeys();

  /** Puts a question to each loop's heat, on that loop. */
  <T> Future<List<T>> askLoops(Function<Heat, T> question);

  List<Counters> counters();

  /** Returns the primaries of every origin. */
  List<Address> primaries();

  /** Returns whether metrics may have key names in their labels. */
  boolean metricsKeyLabels();

  /** Returns what the other members' admin ports ask for, if anything. */
  @Nullable String adminToken();

  Tier tier();

  Salts.View salts();

  SaltKeeper saltKeeper();

  /** Returns what some clients suffer, or soon will, each as a sentence that lacks its subject. */
  List<String> warnings();

  RuleKeeper rules();

  Moves moves();

  Helm helm();
}
