package dev.heatsink.tier;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.heat.Work;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.tier.Directory.Glance;
import dev.heatsink.tier.Directory.Interest;
import dev.heatsink.tier.placement.SlotTable;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's place in its tier. Serving never waits for it, and whatever goes wrong with the
 * directory ends here, as a {@link #problem}. The admin loop owns it.
 */
public final class Tier {
  /** How often {@link #tick} should run. */
  public static final long ROUND_MILLIS = 500;

  /** How long after a change the clients of every node have been redirected by it. */
  public static final long SETTLE_MILLIS = Redirects.GRACE_MILLIS + 2 * ROUND_MILLIS;

  private static final Logger LOG = LoggerFactory.getLogger(Tier.class);
  private static final long RETRY_DENIED_MILLIS = 5000;
  private static final long OVERDUE_MILLIS = 3 * ROUND_MILLIS;

  /** What the tier needs of its node. It is called on the admin loop. */
  public interface Host {
    /** The cluster port should go by this view from now on. */
    void show(ClusterView view);

    /** These keys are hot in slots that have just come to this node. */
    void expect(List<KeyHint> keys);

    /** This node has been asked to drain. It may be told more than once. */
    void drain();
  }

  private final String name;
  private final Host host;
  private final LongSupplier clock;
  private final Directory directory;
  private final Membership membership;
  private final @Nullable Redirects redirects;
  private CompletableFuture<?> lastOperation = completedFuture(null);
  private @Nullable String problem;
  private long lastTick;
  private long confirmedAt;
  private long retryAt;
  private long slotMoves;
  private boolean left;

  /** The clock gives monotonic milliseconds, and is not negative. */
  public Tier(String name, Listing self, Housekeeping origin, Host host, LongSupplier clock) {
    this.name = name;
    this.host = host;
    this.clock = clock;
    directory = new Directory(origin, name);
    membership = new Membership(directory, self, clock, this::onReplaced);
    redirects = self.clusterPort() == 0 ? null : new Redirects(self);
    lastTick = clock.getAsLong();
    confirmedAt = lastTick - Redirects.FORGET_MILLIS;
  }

  /**
   * Reports what the node has done since the last tick, unless the origin still owes an answer. The
   * future completes when this round is over, and never fails.
   */
  public CompletableFuture<?> tick(Work work) {
    long now = clock.getAsLong();
    Duration interval = Duration.ofMillis(Math.max(1, now - lastTick));
    lastTick = now;
    showView();
    if (!lastOperation.isDone() || left || now < retryAt) {
      return completedFuture(null);
    }
    return inTurn(() -> membership.round(work, interval))
        .handle((current, failure) -> {
          conclude(now, Boolean.TRUE.equals(current), failure);
          return true;
        });
  }

  private void conclude(long began, boolean current, @Nullable Throwable failure) {
    String before = problem;
    problem = null;
    if (failure != null) {
      DirectoryException cause = DirectoryException.from(failure);
      problem = cause.reason();
      retryAt = cause.isDenial() ? began + RETRY_DENIED_MILLIS : 0;
    } else if (membership.isDisplaced()) {
      problem =
          "another node advertises %s too; give each its own --advertise or --tier"
              .formatted(self().address());
    } else if (current) {
      confirmedAt = began;
      showView();
    }
    if (problem != null && before == null) {
      LOG.warn("Serving without the directory of tier {}: {}", name, problem);
    } else if (problem == null && before != null) {
      LOG.info("The directory of tier {} is in use again", name);
    }
  }

  private void onReplaced(Edition before) {
    Edition edition = membership.edition();
    SlotTable table = edition.table();
    if (!before.ids().equals(edition.ids()) && edition.find(self().id()) != null) {
      LOG.info("Members of tier {}: {}", name, edition.members().size());
    }
    if (redirects != null) {
      redirects.adopt(version(), edition, clock.getAsLong());
      showView();
    }
    if (!table.equals(before.table()) && !table.isEmpty()) {
      slotMoves += before.table().isEmpty() ? 0 : moves(before.table(), table);
      host.expect(
          edition.handOff().stream()
              .filter(key -> table.servers(key.slot()).contains(self().id()))
              .toList());
    }
    if (self().draining()) {
      host.drain();
    }
  }

  private static long moves(SlotTable before, SlotTable after) {
    return IntStream.range(0, HashSlot.COUNT)
        .filter(slot -> !before.owner(slot).equals(after.owner(slot)))
        .count();
  }

  private void showView() {
    if (redirects != null) {
      long now = clock.getAsLong();
      // Nobody redirects to a node that has left, so its last table cannot lead in a circle.
      boolean out = left && membership.edition().find(self().id()) == null;
      host.show(redirects.view(now, out ? 0 : now - confirmedAt));
    }
  }

  /** Tells the other members where the admin port listens. A wildcard stands for this host. */
  public void listAdminAt(String bind, int port) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(bind);
    boolean everywhere = literal == null || literal.isAnyLocalAddress();
    membership.listAdminAt(
        new Address(everywhere ? self().host() : NetUtil.toAddressString(literal), port));
  }

  /** Returns the members that serve a slot, its owner first. */
  public List<Listing> serversOf(int slot) {
    SlotTable table = table();
    if (table.isEmpty()) {
      return List.of(self());
    }
    return members().stream()
        .filter(member -> table.servers(slot).contains(member.id()))
        .sorted(Comparator.comparing(member -> !member.id().equals(table.owner(slot))))
        .toList();
  }

  /** Starts giving this node's slots away. */
  public void startDraining() {
    membership.startDraining();
  }

  /** Returns whether there is another member, and one that is staying. */
  public boolean hasHeir() {
    return problem() == null
        && membership.edition().members().stream()
            .anyMatch(member -> !member.draining() && !member.id().equals(self().id()));
  }

  public boolean ownsSlots() {
    return membership.edition().table().slotCount(self().id()) > 0;
  }

  /** Takes this node out of the directory for good. If that fails, its lease runs out. */
  public CompletableFuture<?> leave() {
    left = true;
    return inTurn(membership::leave);
  }

  /** Returns the members with this address, or whose id begins so. */
  public List<Listing> find(String node) {
    return members().stream().filter(member -> member.answersTo(node)).toList();
  }

  /** Asks a member to drain. Gives null once it has been asked, or else the reason. */
  public CompletableFuture<@Nullable String> drain(Listing member) {
    if (member.id().equals(self().id())) {
      startDraining();
      host.drain();
      return completedFuture(null);
    }
    return inTurn(() -> membership.askToDrain(member))
        .handle((asked, failure) -> {
          if (failure != null) {
            return DirectoryException.from(failure).reason();
          }
          return asked ? null : "it is changing too fast; try again";
        });
  }

  /** Gives the status with the members' loads, or without if they cannot be read. */
  public CompletableFuture<RingStatus> statusWithLoads() {
    List<String> ids = problem() == null ? membership.edition().ids() : List.of();
    return ids.isEmpty()
        ? completedFuture(status())
        : directory
            .glance(new Interest(List.of(), ids))
            .thenApply(Glance::reports)
            .exceptionally(_ -> Map.of())
            .thenApply(this::status);
  }

  /** Returns the status without asking the origin, and so without loads. */
  public RingStatus status() {
    return status(Map.of());
  }

  private RingStatus status(Map<String, Report> reports) {
    Edition edition = membership.edition();
    SlotTable table = edition.table();
    List<RingStatus.Row> rows =
        members().stream()
            .map(member -> {
              Report report = reports.get(member.id());
              int slots = table.isEmpty() ? HashSlot.COUNT : table.slotCount(member.id());
              return new RingStatus.Row(member, slots, report == null ? null : report.load());
            })
            .toList();
    return new RingStatus(
        name, version(), self().id(), edition.leader(), problem(), rows, table.spread());
  }

  /** Returns why the directory cannot be used, or null if it can. */
  public @Nullable String problem() {
    boolean overdue = !lastOperation.isDone() && clock.getAsLong() - confirmedAt > OVERDUE_MILLIS;
    return problem == null && overdue ? "the origin has not answered" : problem;
  }

  String name() {
    return name;
  }

  SlotTable table() {
    return membership.edition().table();
  }

  public long version() {
    return membership.version();
  }

  /** Returns the listed members, and this node until it has left, listed or not. */
  public List<Listing> members() {
    return (left ? membership.edition() : membership.edition().with(self())).members();
  }

  /** Returns how many times this node has seen a slot change its owner. */
  public long slotMoves() {
    return slotMoves;
  }

  public Listing self() {
    return membership.self();
  }

  private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> operation) {
    CompletableFuture<T> result =
        lastOperation.handle((_, _) -> true).thenCompose(_ -> operation.get());
    lastOperation = result;
    return result;
  }
}
