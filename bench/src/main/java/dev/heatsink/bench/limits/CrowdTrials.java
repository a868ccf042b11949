package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Lab.MIB;
import static dev.heatsink.bench.limits.Lab.OK;
import static dev.heatsink.bench.limits.Lab.PONG;
import static dev.heatsink.bench.limits.Lab.frame;
import static dev.heatsink.bench.limits.Verdict.expect;
import static dev.heatsink.bench.limits.Verdict.require;

import dev.heatsink.server.Seats;
import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Trials in which many clients together ask for more memory than the node has. */
final class CrowdTrials {
  private CrowdTrials() {}

  static String connections(Lab lab) {
    int clients = lab.scaled(Seats.DEFAULT, 800);
    Crowd crowd = lab.gather(clients - 1); // the bystander is one
    crowd.offer(frame("PING"));
    crowd.expect(PONG);
    if (clients == Seats.DEFAULT) {
      expect(lab.connect().read(), "-ERR max number of clients reached\r\n");
    }
    Memory idle = lab.node.memory();

    int depth = lab.scaled(160, 32);
    crowd.offer(frame("PING").repeat(depth));
    crowd.expect(PONG.repeat(depth));

    long before = lab.evictions();
    crowd.offer("*2\r\n$4\r\nECHO\r\n$100000\r\n" + "x".repeat(60_000));
    Lab.eventually("the node to close clients").until(() -> lab.evictions() > before);
    return "served %,d clients in %s, and outlived each leaving 60 kB unfinished"
        .formatted(clients, idle);
  }

  static String slowReaders(Lab lab) {
    int size = MIB / 4;
    String value = Lab.value(size);
    expect(lab.onOrigin("SET", "block", value), OK);
    String read = frame("GET", "block");
    long before = lab.evictions();

    int reads = lab.scaled(4 * lab.heapMebibytes * (MIB / size), 200);
    RawClient patient = lab.connect();
    patient.sendRaw(read.repeat(reads));
    LockSupport.parkNanos(Duration.ofMillis(lab.scaled(3000, 300)).toNanos()); // it is slow
    for (int i = 0; i < reads; i++) {
      expect(patient.read(), RawClient.bulk(value));
    }
    require(lab.evictions() == before, "a lone slow reader was closed");

    int clients = lab.heapMebibytes / 4;
    for (String requests : new String[] {read.repeat(1000), read.repeat(48) + frame("QUIT")}) {
      long closed = lab.evictions();
      for (int i = 0; i < clients; i++) {
        lab.gather(1).offer(requests);
        expect(patient.call("PING"), PONG); // lets each be served before the next comes
      }
      Lab.eventually("the node to close readers").until(() -> lab.evictions() > closed);
    }
    return "gave one late reader %,d MiB, and closed %d of %d that never read"
        .formatted(reads / (MIB / size), lab.evictions() - before, 2 * clients);
  }

  static String stalledOrigin(Lab lab) {
    int clients = lab.scaled(100, 20);
    int writes = 96;
    String requests = frame("SET", "k", Lab.value(64 << 10), "XX").repeat(writes);
    expect(lab.onOrigin("SET", "k", "v"), OK);
    Crowd stayers = admitted(lab, clients);
    // While the origin stalls it admits nobody, so those who will come and go are let in now.
    Crowd[] leavers = new Crowd[lab.scaled(12, 1)];
    for (int i = 0; i < leavers.length; i++) {
      leavers[i] = admitted(lab, 16);
    }

    lab.redis.freeze();
    long before;
    Memory stalled;
    try {
      for (Crowd crowd : leavers) {
        crowd.offer(requests);
        crowd.close();
      }
      Lab.eventually("them to go").until(() -> lab.node.metric("connections") == clients + 1);
      before = lab.evictions();
      long heldBack = stayers.offer(requests);
      require(heldBack == clients, "only " + heldBack + " of " + clients + " were held back");
      stalled = lab.node.memory();
    } finally {
      lab.redis.thaw();
    }
    stayers.expect(OK.repeat(writes));
    require(lab.evictions() == before, "writers were closed instead of being held back");
    return "held back %d writers in %s, and then answered them all".formatted(clients, stalled);
  }

  private static Crowd admitted(Lab lab, int clients) {
    Crowd crowd = lab.gather(clients);
    crowd.offer(frame("PING"));
    crowd.expect(PONG);
    return crowd;
  }
}
