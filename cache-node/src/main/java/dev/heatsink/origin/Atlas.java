package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a node's loops share about the origin. The admin loop publishes the layout; the others hear
 * of it, and say when a redirection makes them doubt it.
 */
public final class Atlas {
  private static final Logger LOG = LoggerFactory.getLogger(Atlas.class);

  private final List<Consumer<Layout>> followers = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Address> betterInformed = new AtomicReference<>();
  private volatile Runnable onDoubt = () -> {};
  private volatile Layout layout;
  private volatile boolean hasDirectory;
  private volatile boolean clusterSighted;

  public Atlas(OriginUri uri) {
    layout = Layout.before(uri);
  }

  Layout layout() {
    return layout;
  }

  /** Has {@code follower} called, on the admin loop, with each new layout. */
  void follow(Consumer<Layout> follower) {
    followers.add(follower);
  }

  void publish(Layout next) {
    if (!next.equals(layout)) {
      if (!next.primaries().equals(layout.primaries())) {
        LOG.info("The origin's primaries are {}", next.primaries());
      }
      layout = next;
      followers.forEach(follower -> follower.accept(next));
    }
  }

  /** Asks for the layout to be read again, from a member that has just been given a slot. */
  void doubt(Address member) {
    if (betterInformed.getAndSet(member) == null) {
      onDoubt.run();
    }
  }

  void onDoubt(Runnable listener) {
    onDoubt = listener;
  }

  @Nullable Address takeDoubt() {
    return betterInformed.getAndSet(null);
  }

  /** Notes that a client's link has found the origin to be a cluster. */
  void noteCluster() {
    clusterSighted = true;
  }

  /** Returns whether the origin is a cluster of which the node has no map. */
  boolean isLost() {
    return clusterSighted && !layout.recognised();
  }

  /** Returns whether this node's last use of the directory went well. */
  boolean hasDirectory() {
    return hasDirectory;
  }

  void setHasDirectory(boolean present) {
    hasDirectory = present;
  }
}
