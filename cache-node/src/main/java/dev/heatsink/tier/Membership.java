package dev.heatsink.tier;

import dev.heatsink.core.link.Address;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.heat.Work;
import dev.heatsink.tier.Directory.Glance;
import dev.heatsink.tier.Directory.Interest;
import dev.heatsink.tier.placement.LoadReport;
import dev.heatsink.tier.placement.SlotTable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * This node's part in the directory's protocol. In each round it renews its lease, catches up, and
 * then puts right what is its to put right: its own listing, a dead leader, and as the leader, dead
 * members and the table. The admin loop owns it, and runs one operation at a time.
 */
final class Membership {
  private final Directory directory;
  private final Replica replica;
  private final LongSupplier clock;
  private final Consumer<Edition> listener;
  private final Leases leases = new Leases();
  private Listing self;
  private boolean everListed;
  private @Nullable Leader term;
  private Map<String, Report> reports = Map.of();

  /** The table that clients followed when the next report's interval began. */
  private SlotTable measuredUnder = SlotTable.EMPTY;

  private long followedFrom;

  /** The offset to the leader's clock, read from its beat. Reports are dated by that clock. */
  private long toLeadersClock;

  /** The clock gives monotonic milliseconds. The listener gets each edition that is replaced. */
  Membership(Directory directory, Listing self, LongSupplier clock, Consumer<Edition> listener) {
    this.directory = directory;
    this.self = self;
    this.clock = clock;
    this.listener = listener;
    replica = new Replica(directory, this::onReplaced);
  }

  Listing self() {
    return self;
  }

  Edition edition() {
    return replica.edition();
  }

  long version() {
    return replica.version();
  }

  /** Returns whether a process that started later has taken this one's address. */
  boolean isDisplaced() {
    return isDisplacedIn(edition());
  }

  /** Runs a round, and says whether this node's edition is now the origin's. */
  CompletableFuture<Boolean> round(Work work, Duration interval) {
    CompletableFuture<Glance> glance =
        isListedIn(edition())
            ? directory.renew(self.id(), leadersTime(), report(work, interval), interest())
            : directory.glance(interest());
    return glance
        .thenCompose(this::catchUp)
        .thenCompose(_ -> replica.amend(this::putRight))
        .whenComplete((_, _) -> beginInterval());
  }

  // Until cluster clients are redirected, a move has no effect to measure, and would be made twice.
  private void beginInterval() {
    if (clock.getAsLong() >= followedFrom) {
      measuredUnder = edition().table();
    }
  }

  /** Makes the next round list this node as draining. */
  void startDraining() {
    self = self.asDraining();
  }

  /** Makes the next round list this node's admin port. */
  void listAdminAt(Address address) {
    self = self.withAdmin(address);
  }

  /** Lists another member as draining, which it will see and obey. */
  CompletableFuture<Boolean> askToDrain(Listing member) {
    return amendLatest(
        edition -> edition.lists(member) ? edition.with(member.asDraining()) : edition);
  }

  /** Takes this node out, and passes on what it still has. No round may follow. */
  CompletableFuture<Boolean> leave() {
    return amendLatest(edition -> isListedIn(edition) ? withoutSelf(edition) : edition);
  }

  private CompletableFuture<Boolean> amendLatest(UnaryOperator<Edition> change) {
    return replica.fetch().thenCompose(_ -> replica.amend(change));
  }

  private Edition withoutSelf(Edition edition) {
    Edition rest = edition.without(List.of(self.id()));
    if (rest.members().isEmpty()) {
      return Edition.NONE;
    }
    if (rest.find(rest.leader()) == null) {
      Listing heir = rest.members().stream().min(Comparator.comparing(Listing::draining)).get();
      rest = rest.ledBy(heir.id());
    }
    return new Leader().place(rest, reports, leadersTime());
  }

  // With the leader in doubt, all are watched: its heir then knows who died along with it.
  private Interest interest() {
    Edition edition = edition();
    if (leads(edition)) {
      return new Interest(edition.ids(), edition.ids());
    }
    boolean inDoubt = leases.isSuspect(edition.leader());
    return new Interest(inDoubt ? edition.ids() : List.of(edition.leader()), List.of());
  }

  private CompletableFuture<?> catchUp(Glance glance) {
    long now = clock.getAsLong();
    leases.observe(glance.beats(), now);
    reports = glance.reports();
    String leader = edition().leader();
    String beat = glance.beats().getOrDefault(leader, "");
    if (!leads(edition()) && leases.isFresh(leader) && beat.matches("\\d{1,15}")) {
      toLeadersClock = Long.parseLong(beat) - now;
    }
    return replica.follow(glance.head());
  }

  private Edition putRight(Edition edition) {
    List<String> dead = leases.dead();
    boolean vacant = edition.members().isEmpty() || dead.contains(edition.leader());
    Edition next = vacant || leads(edition) ? edition.without(dead) : edition;
    if (!isDisplacedIn(next)) {
      next = next.with(self);
    } else if (vacant) {
      return edition; // the process that took this one's place will see to it
    }
    if (vacant) {
      next = next.ledBy(self.id());
    }
    if (!leads(next)) {
      term = null;
      return next;
    }
    if (term == null) {
      term = new Leader();
    }
    return term.place(next, reports, leadersTime());
  }

  private void onReplaced(Edition before) {
    Edition edition = edition();
    edition.members().stream()
        .filter(member -> !before.lists(member))
        .forEach(changed -> leases.forget(changed.id()));
    if (!edition.table().equals(before.table())
        && edition.members().stream().anyMatch(member -> member.clusterPort() != 0)) {
      followedFrom = clock.getAsLong() + Redirects.GRACE_MILLIS;
    }
    everListed |= isListedIn(edition);
    if (edition.lists(self.asDraining())) {
      startDraining();
    }
    listener.accept(before);
  }

  private Report report(Work work, Duration interval) {
    LoadReport load =
        LoadReport.of(
            measuredUnder,
            self.id(),
            leadersTime(),
            interval,
            work.busy(),
            work.requests(),
            work.bytes());
    List<KeyHint> hotKeys =
        work.hotKeys().stream()
            .filter(key -> edition().table().servers(key.slot()).contains(self.id()))
            .limit(Report.MAX_HOT_KEYS)
            .toList();
    return new Report(load, hotKeys);
  }

  private long leadersTime() {
    return clock.getAsLong() + toLeadersClock;
  }

  private boolean leads(Edition edition) {
    return edition.leader().equals(self.id()) && isListedIn(edition);
  }

  private boolean isListedIn(Edition edition) {
    Listing listed = edition.find(self.id());
    return listed != null && listed.run().equals(self.run());
  }

  // A node takes its address from a predecessor once. Two live ones would take it back and forth.
  private boolean isDisplacedIn(Edition edition) {
    return everListed && edition.find(self.id()) != null && !isListedIn(edition);
  }
}
