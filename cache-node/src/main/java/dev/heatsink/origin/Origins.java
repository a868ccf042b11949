package dev.heatsink.origin;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.copy.Copies;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One loop's view of the origin: its layout, and an {@link Origin} for each server in use. */
public final class Origins {
  /** A cluster's deposed primary redirects what is on its way there, if it is given the time. */
  private static final long PARTING_MILLIS = 1000;

  private static final long MIGRATION_NANOS = TimeUnit.SECONDS.toNanos(1);

  final Loop loop;
  final Dialer dialer;
  final CommandTable commands;
  final Copies.Policy copyPolicy;
  final boolean passwordRequired;
  final Atlas atlas;

  private final Map<Address, Origin> servers = new HashMap<>();
  private final long[] migrationSeenAt = new long[HashSlot.COUNT];
  private final Origin nowhere;
  private Layout layout;
  @Nullable String linkName;
  private long upsetAt;
  private @Nullable Origin home;

  /** With {@code passwordRequired}, nobody is served while the origin asks for no password. */
  public Origins(
      Loop loop,
      Dialer dialer,
      Atlas atlas,
      CommandTable commands,
      Copies.Policy copyPolicy,
      boolean passwordRequired) {
    this.loop = loop;
    this.dialer = dialer;
    this.atlas = atlas;
    this.commands = commands;
    this.copyPolicy = copyPolicy;
    this.passwordRequired = passwordRequired;
    atlas.follow(next -> loop.executor().execute(() -> adopt(next)));
    layout = atlas.layout();
    nowhere = new Origin(this, new Address("", 0), false);
    nowhere.retire("no sentinel has named a primary");
  }

  /** Has shared links named, now and from now on, so that a mover can find this node. */
  public void nameLinks(String name) {
    linkName = name;
    servers.values().forEach(Origin::nameLinks);
  }

  public Layout layout() {
    return layout;
  }

  public Origin at(Address address) {
    return servers.computeIfAbsent(address, _ -> new Origin(this, address, layout.isCluster()));
  }

  /** Returns the primary for what concerns no key: in a cluster, the one that seems healthiest. */
  public Origin home() {
    if (home == null) {
      home = chooseHome();
    }
    return home;
  }

  /** Returns the redirection in a reply, if it is one, and learns from it. */
  public @Nullable Redirection redirectionIn(Reply reply, Address from, int slot) {
    Redirection redirection = Redirection.in(reply, from, slot, layout);
    if (redirection != null) {
      redirection.inform(atlas, from);
      if (slot >= 0 && redirection.kind() != Redirection.Kind.MOVED) {
        migrationSeenAt[slot] = loop.now();
      }
    }
    return redirection;
  }

  /** Returns whether a slot was seen on its way to another primary within the last second. */
  public boolean isMigrating(int slot) {
    return loop.now() - migrationSeenAt[slot] < MIGRATION_NANOS;
  }

  /** Closes the links that nobody has used for a while. */
  public void closeIdleLinks() {
    servers.values().forEach(Origin::closeIdleLinks);
  }

  /** Returns when a link was last lost, or a primary deposed: earlier writes may be gone. */
  public long upsetAt() {
    return upsetAt;
  }

  void onUpset() {
    upsetAt = loop.tick();
  }

  void onTrouble() {
    home = null;
  }

  private Origin chooseHome() {
    ClusterMap cluster = layout.cluster();
    Origin best = nowhere;
    long bestTrouble = Long.MAX_VALUE;
    for (Address primary : layout.primaries()) {
      boolean suspect = cluster != null && cluster.suspects().contains(primary);
      long trouble = suspect ? Long.MAX_VALUE - 1 : at(primary).troubledAt();
      if (trouble < bestTrouble) {
        best = at(primary);
        bestTrouble = trouble;
      }
    }
    return best;
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void adopt(Layout next) {
    Layout last = layout;
    layout = next;
    home = null;
    loop.tick();
    if (last.isCluster() != next.isCluster()) {
      List<Origin> all = List.copyOf(servers.values());
      servers.clear();
      all.forEach(origin -> origin.retire("it has joined or left a cluster"));
      return;
    }
    List<Address> gone = last.primaries().stream().filter(p -> !isPrimary(p)).toList();
    if (!gone.isEmpty()) {
      onUpset();
    }
    if (next.isCluster()) {
      loop.executor().schedule(() -> retire(gone), PARTING_MILLIS, TimeUnit.MILLISECONDS);
    } else {
      retire(gone);
    }
  }

  private void retire(List<Address> gone) {
    for (Address address : gone) {
      Origin origin = isPrimary(address) ? null : servers.remove(address);
      if (origin != null) {
        origin.retire("it is no longer a primary");
      }
    }
  }

  private boolean isPrimary(Address address) {
    return layout.primaries().contains(address);
  }
}
