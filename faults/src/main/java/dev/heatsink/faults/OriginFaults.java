package dev.heatsink.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.heatsink.faults.client.Keys;
import dev.heatsink.faults.client.Pace;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Lapse;
import dev.heatsink.faults.history.Reset;
import dev.heatsink.faults.stage.Cluster;
import dev.heatsink.faults.stage.Origin;
import dev.heatsink.faults.stage.Stage;
import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * One round's faults of the origin. Each finds out exactly which keys it has changed, to what and
 * when, and notes that for the checker. The origin's lane owns it, but for {@link #tryOnLinks}.
 */
final class OriginFaults {
  /** The most that a node believes a deposed primary's copies for. */
  private static final long COPY_LIFE_NANOS = MILLISECONDS.toNanos(1000);

  /** Redis keeps deadlines in whole milliseconds. */
  private static final long ROUNDING_NANOS = MILLISECONDS.toNanos(2);

  final List<Reset> resets = new ArrayList<>();
  final List<Lapse> lapses = new ArrayList<>();

  private final Stage stage;
  private final Origin origin;
  private final Keys keys;
  private final Dice dice;

  /** Replication and sentinels use the proxies too, so those are left alone in a failover. */
  private final Lock roles = new ReentrantLock();

  private volatile List<FaultProxy> primaryLinks;

  OriginFaults(Stage stage, Keys keys, Dice dice) {
    this.stage = stage;
    this.origin = stage.origin();
    this.keys = keys;
    this.dice = dice;
    primaryLinks = origin.primaries().stream().map(origin::proxyOf).toList();
  }

  /** Does something to one primary's links, or returns false while a failover is under way. */
  boolean tryOnLinks(int choice, Consumer<FaultProxy> fault) {
    if (!roles.tryLock()) {
      return false;
    }
    try {
      fault.accept(primaryLinks.get(choice % primaryLinks.size()));
      return true;
    } finally {
      roles.unlock();
    }
  }

  Map<RedisServer, List<Cell>> cellsByOwner() {
    Map<String, RedisServer> owners = new HashMap<>();
    return keys.cells().stream()
        .collect(
            groupingBy(
                cell -> owners.computeIfAbsent(cell.tag(), _ -> origin.owner(cell.key())),
                LinkedHashMap::new,
                toList()));
  }

  void pause(int millis) {
    RedisServer primary = dice.any(origin.primaries());
    primary.freeze();
    Pace.forMillis(millis);
    primary.thaw();
  }

  void crash() {
    changeRoles(() -> crash(dice.any(origin.primaries())));
  }

  void failOver() {
    changeRoles(() -> failOver(dice.any(origin.primaries())));
  }

  /** Moves the slot of a group, of a salted key, or of one of the nodes' own keys. */
  void reshard() {
    RedisCluster cluster = ((Cluster) origin).members();
    List<String> candidates = new ArrayList<>(keys.totalKeys());
    if (dice.oneIn(2)) {
      candidates.addAll(ownKeys());
    } else {
      keys.groups().forEach(group -> candidates.add(group.expiring().key()));
    }
    String key = dice.any(candidates);
    RedisServer source = cluster.owner(key);
    RedisServer target =
        dice.any(cluster.primaries().stream().filter(other -> !other.equals(source)).toList());
    int slot = cluster.slot(key);
    long from = System.nanoTime();
    RedisCluster.Migration migration = cluster.beginMigration(key, target);
    List<String> left =
        new ArrayList<>(Direct.names(source.run("CLUSTER", "GETKEYSINSLOT", slot, 10)));
    for (int steps = left.size(); !left.isEmpty(); ) {
      Pace.forMillis(dice.between(0, 400 / steps));
      migration.move(left.remove(dice.between(0, left.size() - 1)));
    }
    Pace.forMillis(dice.between(0, 100));
    migration.finish();
    long to = System.nanoTime();
    keys.groups().stream()
        .map(Keys.Group::expiring)
        .filter(cell -> cluster.slot(cell.key()) == slot)
        .forEach(cell -> lapses.add(new Lapse(Lapse.Kind.MOVING, cell.tag(), from, to)));
  }

  void flush() {
    List<RedisServer> primaries = origin.primaries();
    long from = System.nanoTime();
    primaries.forEach(primary -> primary.run("FLUSHALL"));
    long to = System.nanoTime();
    keys.cells().forEach(cell -> resets.add(new Reset(cell, cell.kind().absent(), from, to)));
  }

  /** Has a primary evict some keys of any kind, with no other command in between. */
  void evict() {
    RedisServer primary = dice.any(origin.primaries());
    Map<Cell, Long> settled = settledTotals();
    List<String> evicted = new ArrayList<>();
    long from = System.nanoTime();
    try (RawClient client = primary.connect()) {
      evicted.addAll(Eviction.force(client, dice.between(200, 3000)));
    }
    long to = System.nanoTime();
    DamagedSalts salts = new DamagedSalts(evicted, origin::owner);
    List<String> damaged = keys.totalKeys().stream().filter(salts::hasLostAPart).toList();
    long noticed = salts.awaitEnd(damaged, ownKeys(), DamagedSalts.PATIENCE);
    for (Cell cell : keys.cells()) {
      boolean gone = evicted.contains(cell.key());
      if (damaged.contains(cell.key())) {
        long kept = gone ? 0 : settled.getOrDefault(cell, 0L);
        resets.add(new Reset(cell, kept, from, noticed, false));
      } else if (gone) {
        resets.add(new Reset(cell, cell.kind().absent(), from, to, !cell.kind().isTotal()));
      }
    }
  }

  void expire() {
    Cell cell = dice.any(keys.groups()).expiring();
    RedisServer owner = origin.owner(cell.key());
    long value = resets.size() + 1L;
    int ttl = dice.between(200, 500);
    long from = System.nanoTime();
    Direct.run(owner, List.of(List.of("SET", cell.key(), "" + value, "PX", "" + ttl)));
    long to = System.nanoTime();
    long life = MILLISECONDS.toNanos(ttl);
    resets.add(new Reset(cell, value, from, to));
    resets.add(
        new Reset(cell, Cell.ABSENT, from + life - ROUNDING_NANOS, to + life + ROUNDING_NANOS));
    Pace.until(to + life + ROUNDING_NANOS);
  }

  /** The replica is cut off and read first, which shows what will be left. */
  @SuppressWarnings("FutureReturnValueIgnored") // the fold is meant to be cut short, or lost
  private void crash(RedisServer primary) {
    RedisServer heir = origin.heirOf(primary);
    boolean replicated = !heir.equals(primary);
    List<Cell> held = cellsByOwner().getOrDefault(primary, List.of());
    String probe = origin instanceof Cluster all ? all.members().keyOn(primary, "probe") : "probe";
    Map<Cell, Long> kept = settledTotals();
    if (replicated) {
      heir.awaitReplicationFrom(primary);
      heir.run("CONFIG", "SET", "masterauth", "wrong"); // so that it cannot come back
      heir.run("CLIENT", "KILL", "TYPE", "master");
      kept.putAll(Direct.values(heir, held));
      if (dice.oneIn(2)) {
        dice.any(stage.nodes()).fold(dice.any(keys.totalKeys()));
      }
      Pace.forMillis(dice.between(0, 300));
    } else {
      held.forEach(cell -> kept.put(cell, cell.kind().absent()));
    }
    Runnable death = dice.oneIn(2) && replicated ? primary::freeze : primary::kill;
    long from = System.nanoTime();
    death.run();
    long to = System.nanoTime();
    kept.forEach((cell, value) ->
        resets.add(new Reset(cell, value, from, to, !replicated || !cell.kind().isTotal())));
    if (replicated) {
      heir.run("CONFIG", "SET", "masterauth", "");
    }
    origin.promote(heir);
    stage.awaitWrites(probe);
    origin.rejoin(primary, heir);
  }

  private void failOver(RedisServer primary) {
    List<Cell> held = cellsByOwner().getOrDefault(primary, List.of());
    origin.heirOf(primary).awaitReplicationFrom(primary);
    long from = System.nanoTime();
    ((Cluster) origin).members().failOver(primary);
    long to = System.nanoTime() + COPY_LIFE_NANOS;
    keys.cells().stream()
        .filter(cell -> held.contains(cell) || cell.kind().isTotal())
        .map(Cell::tag)
        .distinct()
        .forEach(tag -> lapses.add(new Lapse(Lapse.Kind.DEPOSED, tag, from, to)));
  }

  private void changeRoles(Runnable change) {
    roles.lock();
    try {
      change.run();
      primaryLinks = origin.primaries().stream().map(origin::proxyOf).toList();
    } finally {
      roles.unlock();
    }
  }

  /** Returns what the totals' own keys hold, which no loss of a sub-key can take away. */
  private Map<Cell, Long> settledTotals() {
    Map<Cell, Long> totals = new HashMap<>();
    cellsByOwner()
        .forEach((owner, cells) ->
            totals.putAll(
                Direct.values(
                    owner, cells.stream().filter(cell -> cell.kind().isTotal()).toList())));
    return totals;
  }

  private List<String> ownKeys() {
    return origin.primaries().stream()
        .flatMap(primary -> Direct.keys(primary, "heatsink:*").stream())
        .sorted()
        .toList();
  }
}
