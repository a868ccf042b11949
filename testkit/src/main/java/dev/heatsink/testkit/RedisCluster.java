package dev.heatsink.testkit;

import static dev.heatsink.testkit.Setup.waitFor;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Redis Cluster on free loopback ports, which goes on serving its other slots when it loses a
 * shard. It starts in about two seconds, since a new primary refuses keys for that long. One thread
 * at a time may use it.
 */
public final class RedisCluster implements AutoCloseable {
  private static final int SLOTS = 16_384;
  private static final String OPTIONS =
      "--cluster-enabled yes --cluster-node-timeout 1500 --cluster-require-full-coverage no"
          + " --cluster-allow-replica-migration no --cluster-replica-validity-factor 0"
          + " --repl-diskless-sync-delay 0 --repl-ping-replica-period 1 --hz 100";

  private final Map<RedisServer, Member> members = new LinkedHashMap<>();

  /** The connection is opened first, so it stays logged in if a test sets a password. */
  private record Member(String id, int busPort, RawClient admin) {}

  private RedisCluster() {}

  /** Starts primaries with equal ranges of slots, and waits until all members agree on them. */
  public static RedisCluster start(int primaries, int replicasEach) {
    RedisCluster cluster = new RedisCluster();
    try {
      for (int i = 0; i < primaries * (1 + replicasEach); i++) {
        cluster.addMember();
      }
      cluster.form(primaries);
      return cluster;
    } catch (RuntimeException failure) {
      cluster.close();
      throw failure;
    }
  }

  /** Returns all members, dead ones too: the first primaries in slot order, then the replicas. */
  public List<RedisServer> members() {
    return List.copyOf(members.keySet());
  }

  /** Returns the running members that call themselves primary. */
  public List<RedisServer> primaries() {
    return running().filter(member -> myself(member).isPrimary()).toList();
  }

  public RedisServer replicaOf(RedisServer primary) {
    return running()
        .filter(member -> myself(member).primaryId().equals(member(primary).id()))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(primary + " has no replica"));
  }

  /** Returns the URI of the first member. */
  public String uri() {
    return members().get(0).uri();
  }

  /** Sends a command straight to a member and returns its reply, even if that is an error. */
  public String call(RedisServer member, String... command) {
    return member(member).admin().call(command);
  }

  public int slot(String key) {
    String reply = run(running().findFirst().orElseThrow(), "CLUSTER", "KEYSLOT", key);
    return Integer.parseInt(reply.substring(1).strip());
  }

  /** Returns the running primary that claims a key's slot. */
  public RedisServer owner(String key) {
    int slot = slot(key);
    return running()
        .filter(member -> myself(member).owns(slot))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no running member has slot " + slot));
  }

  /** Returns the first of prefix0, prefix1… that this primary owns. It can serve as a hash tag. */
  public String keyOn(RedisServer primary, String prefix) {
    Line line = myself(primary);
    return IntStream.range(0, SLOTS)
        .mapToObj(i -> prefix + i)
        .filter(key -> line.owns(slot(key)))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(primary + " owns no key like " + prefix));
  }

  /** Marks this key's slot as on its way to another primary. No key moves yet. */
  public Migration beginMigration(String key, RedisServer target) {
    Migration migration = new Migration(slot(key), owner(key), target);
    migration.setSlot(target, "IMPORTING", migration.source);
    migration.setSlot(migration.source, "MIGRATING", target);
    return migration;
  }

  /** Has a primary and its replica change places without loss, and returns the new primary. */
  public RedisServer failOver(RedisServer primary) {
    RedisServer replica = replicaOf(primary);
    awaitReplication(primary);
    // An attempt is given up after five seconds, as when the replica has stood for election lately.
    long[] askAt = {System.nanoTime()};
    waitFor(
        "the promotion of " + replica,
        () -> {
          if (System.nanoTime() >= askAt[0]) {
            call(replica, "CLUSTER", "FAILOVER");
            askAt[0] = System.nanoTime() + TimeUnit.SECONDS.toNanos(6);
          }
          return myself(replica).isPrimary();
        });
    awaitAgreement();
    return replica;
  }

  /** Restarts a primary whose replica has taken over, and waits until it is that one's replica. */
  public void rejoin(RedisServer server, String... options) {
    Member was = member(server);
    was.admin().close();
    server.restart(options);
    members.put(server, new Member(was.id(), was.busPort(), server.connect()));
    waitFor(server + " to become a replica", () -> !myself(server).isPrimary());
    awaitAgreement();
  }

  /** Waits until a replica has become a primary and all running members know of it. */
  public void awaitPromotion(RedisServer replica) {
    waitFor("the promotion of " + replica, () -> myself(replica).isPrimary());
    awaitAgreement();
  }

  /** Waits until a primary's replica has all that was written so far. */
  public void awaitReplication(RedisServer primary) {
    RedisServer replica = replicaOf(primary);
    Setup.awaitReplication(
        () -> run(primary, "INFO", "replication"), () -> run(replica, "INFO", "replication"));
  }

  @Override
  public void close() {
    members.forEach((server, member) -> {
      member.admin().close();
      server.close();
    });
  }

  private void addMember() {
    int busPort = Ports.free();
    RedisServer server = RedisServer.start((OPTIONS + " --cluster-port " + busPort).split(" "));
    RawClient admin = server.connect();
    String id = Setup.run(admin, "CLUSTER", "MYID").lines().toList().get(1);
    members.put(server, new Member(id, busPort, admin));
  }

  private void form(int primaries) {
    List<RedisServer> all = members();
    for (int i = 0; i < all.size(); i++) {
      RedisServer server = all.get(i);
      run(server, "CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      if (i < primaries) {
        int next = SLOTS * (i + 1) / primaries;
        run(server, "CLUSTER", "ADDSLOTSRANGE", SLOTS * i / primaries, next - 1);
      }
      // Gossip would introduce the others too, but slowly.
      for (RedisServer other : all.subList(0, i)) {
        run(server, "CLUSTER", "MEET", "127.0.0.1", other.port(), member(other).busPort());
      }
    }
    for (int i = primaries; i < all.size(); i++) {
      RedisServer replica = all.get(i);
      String primary = member(all.get(i % primaries)).id();
      waitFor(
          replica + " to know its primary",
          () -> call(replica, "CLUSTER", "REPLICATE", primary).startsWith("+OK"));
    }
    awaitAgreement();
    if (all.size() > primaries) {
      all.subList(0, primaries).forEach(this::awaitReplication);
    }
  }

  /** Waits until every running member serves, and sees each of the others as that sees itself. */
  private void awaitAgreement() {
    waitFor(
        "the members to agree",
        () -> {
          List<Line> claims = running().map(this::myself).toList();
          return running()
              .allMatch(member ->
                  lines(member).map(Line::of).toList().containsAll(claims)
                      && run(member, "CLUSTER", "INFO").contains("cluster_state:ok"));
        });
  }

  private Stream<RedisServer> running() {
    return members.keySet().stream().filter(RedisServer::isRunning);
  }

  private Member member(RedisServer server) {
    return Objects.requireNonNull(members.get(server), "not a member of this cluster");
  }

  private String run(RedisServer member, Object... command) {
    return Setup.run(member(member).admin(), command);
  }

  private Stream<String> lines(RedisServer member) {
    return run(member, "CLUSTER", "NODES").strip().lines().skip(1);
  }

  private Line myself(RedisServer member) {
    return Line.of(lines(member).filter(line -> line.contains("myself")).findFirst().orElseThrow());
  }

  /** What CLUSTER NODES says of a member, as far as all members should say the same. */
  private record Line(String id, String primaryId, List<String> ranges) {
    static Line of(String line) {
      List<String> fields = List.of(line.split(" "));
      List<String> ranges =
          fields.stream().skip(8).filter(range -> !range.startsWith("[")).toList();
      return new Line(fields.get(0), fields.get(3), ranges);
    }

    boolean isPrimary() {
      return primaryId.equals("-");
    }

    boolean owns(int slot) {
      return ranges.stream()
          .map(range -> Stream.of(range.split("-")).map(Integer::valueOf).toList())
          .anyMatch(ends -> ends.get(0) <= slot && slot <= ends.getLast());
    }
  }

  /** A slot on its way. Its source answers ASK for the keys that it does not hold. */
  public final class Migration {
    private final int slot;
    private final RedisServer source;
    private final RedisServer target;

    private Migration(int slot, RedisServer source, RedisServer target) {
      this.slot = slot;
      this.source = source;
      this.target = target;
    }

    /** Moves these keys of the slot. */
    public Migration move(String... keys) {
      List<Object> command =
          new ArrayList<>(List.of("MIGRATE", "127.0.0.1", target.port(), "", 0, 20_000, "KEYS"));
      command.addAll(List.of(keys));
      run(source, command.toArray());
      return this;
    }

    /** Moves the remaining keys, which must be lines of text, and hands the slot over. */
    public void finish() {
      for (String[] keys = keysLeft(); keys.length > 0; keys = keysLeft()) {
        move(keys);
      }
      // The target's new epoch must be above all others, or gossip could undo the move.
      waitFor(target + " to know the latest epoch", this::epochsAgree);
      setSlot(target, "NODE", target);
      primaries().stream()
          .filter(primary -> !primary.equals(target))
          .forEach(primary -> setSlot(primary, "NODE", target));
      awaitAgreement();
    }

    private boolean epochsAgree() {
      return running()
              .map(member -> Setup.field(run(member, "CLUSTER", "INFO"), "cluster_current_epoch"))
              .distinct()
              .count()
          == 1;
    }

    private String[] keysLeft() {
      List<String> lines = run(source, "CLUSTER", "GETKEYSINSLOT", slot, 100).lines().toList();
      return IntStream.rangeClosed(1, lines.size() / 2)
          .mapToObj(i -> lines.get(2 * i))
          .toArray(String[]::new);
    }

    private void setSlot(RedisServer member, String state, RedisServer other) {
      run(member, "CLUSTER", "SETSLOT", slot, state, member(other).id());
    }
  }
}
