package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Lab.OK;
import static dev.heatsink.bench.limits.Verdict.expect;
import static dev.heatsink.bench.limits.Verdict.require;

import dev.heatsink.testkit.RawClient;
import java.net.http.HttpResponse;

/** Trials of what the node remembers about keys. The keys are absent, so Redis stays small. */
final class KeyTrials {
  private static final int KEYS_PER_BATCH = 1000;
  private static final int READS_TO_WARM = 16;
  private static final int MOST_SALTS = 32;

  private KeyTrials() {}

  static String distinct(Lab lab) {
    int keys = lab.scaled(100_000_000, 100_000);
    touch(lab, 0, keys / 10, 1);
    Memory early = lab.node.memory();
    touch(lab, keys / 10, keys, 1);
    return "read or deleted %,d keys; %s"
        .formatted(keys, lab.node.memory().requireFlatSince(early));
  }

  static String tracked(Lab lab) {
    int keys = lab.scaled(1_000_000, 8000);
    expect(lab.onOrigin("CONFIG", "SET", "tracking-table-max-keys", "" + keys / 10), OK);
    touch(lab, 0, keys, READS_TO_WARM);
    Memory busy = lab.node.memory();
    long fills = lab.node.metric("copy_fills_total");
    require(fills > keys / 2, "only " + fills + " of " + keys + " keys were copied");
    require(lab.node.metric("invalidations_total") > 0, "the origin's table never overflowed");
    Lab.eventually("the copies to go").until(() -> lab.node.metric("copy_bytes") == 0);
    return "copied %,d keys, ten times what the origin would track, in %s".formatted(fills, busy);
  }

  static String salts(Lab lab) {
    RawClient client = lab.connect();
    for (int i = 0; i <= MOST_SALTS; i++) {
      expect(client.call("SET", "counter" + i, "7"), OK);
    }
    Lab.inParallel(MOST_SALTS, i -> Verdict.expectStart(salt(lab, i), "200"));
    String refusal = salt(lab, MOST_SALTS);
    require(refusal.contains("as many salts"), "one salt too many got " + refusal);
    for (int i = 0; i <= MOST_SALTS; i++) {
      expect(client.call("GETDEL", "counter" + i), RawClient.bulk("7"));
    }
    return "kept %d salts of 64 ways, and refused one more".formatted(MOST_SALTS);
  }

  private static String salt(Lab lab, int counter) {
    HttpResponse<String> answer = lab.node.post("/api/salt?ways=64&key=counter" + counter);
    return answer.statusCode() + " " + answer.body();
  }

  /** With one read of each key, every tenth is deleted instead. */
  private static void touch(Lab lab, int from, int to, int reads) {
    int clients = 2;
    Lab.inParallel(
        clients,
        index -> {
          RawClient client = lab.connect();
          for (int first = from + index * KEYS_PER_BATCH;
              first < to;
              first += clients * KEYS_PER_BATCH) {
            touchBatch(client, first, reads);
          }
        });
  }

  private static void touchBatch(RawClient client, int first, int reads) {
    StringBuilder requests = new StringBuilder();
    for (int key = first; key < first + KEYS_PER_BATCH; key++) {
      String name = isDeleted(key, reads) ? "DEL" : "GET";
      requests.append(("*2\r\n$3\r\n" + name + "\r\n" + RawClient.bulk("k" + key)).repeat(reads));
    }
    client.sendRaw(requests.toString());
    for (int i = 0; i < KEYS_PER_BATCH * reads; i++) {
      expect(client.read(), isDeleted(first + i, reads) ? ":0\r\n" : "$-1\r\n");
    }
  }

  private static boolean isDeleted(int key, int reads) {
    return reads == 1 && key % 10 == 0;
  }
}
