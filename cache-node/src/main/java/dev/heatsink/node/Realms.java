package dev.heatsink.node;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.origin.OriginMonitor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The admin loop's monitors of all the node's origins, and its ways to them. */
final class Realms implements AutoCloseable {
  private record Realm(NamedOrigin origin, Dialer dialer, OriginMonitor monitor) {}

  private final Loop loop;
  private final List<Realm> realms;

  Realms(Loop loop, NodeSettings settings, List<NamedOrigin> origins, CommandTable commands) {
    this.loop = loop;
    realms =
        origins.stream()
            .map(origin -> {
              Dialer dialer = settings.dialer(loop, origin);
              CommandTable table = origin.isDefault() ? commands : new CommandTable();
              return new Realm(
                  origin,
                  dialer,
                  new OriginMonitor(
                      loop,
                      dialer,
                      origin.atlas(),
                      table,
                      origin.uri(),
                      settings.passwordRequired));
            })
            .toList();
  }

  CompletableFuture<?> check() {
    return Futures.allOf(realms.stream().map(realm -> realm.monitor.check()));
  }

  /** Returns why the default origin cannot serve. A named one's trouble is only its keys'. */
  @Nullable String problem() {
    OriginMonitor.Problem problem = realms.getFirst().monitor.problem();
    return problem == null ? null : problem.description();
  }

  /** Returns what is wrong with an origin's setting, or null if waiting may help. */
  @Nullable String mistake() {
    for (Realm realm : realms) {
      OriginMonitor.Problem problem = realm.monitor.problem();
      if (problem != null && problem.misconfigured()) {
        return (realm.origin.isDefault() ? "" : "origin '" + realm.origin.name() + "': ")
            + problem.description();
      }
    }
    return null;
  }

  /** Returns a new way to the default origin. */
  Courier newCourier() {
    return newCourier(realms.getFirst());
  }

  Map<NamedOrigin, Courier> newCouriers() {
    Map<NamedOrigin, Courier> couriers = new LinkedHashMap<>();
    realms.forEach(realm -> couriers.put(realm.origin, newCourier(realm)));
    return couriers;
  }

  private Courier newCourier(Realm realm) {
    return new Courier(loop, realm.dialer, realm.origin.atlas(), realm.origin.uri());
  }

  @Override
  public void close() {
    realms.forEach(realm -> realm.dialer.close());
  }
}
