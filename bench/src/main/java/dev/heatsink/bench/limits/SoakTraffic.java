package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Lab.OK;
import static dev.heatsink.bench.limits.Lab.PONG;
import static dev.heatsink.bench.limits.Lab.eventually;
import static dev.heatsink.bench.limits.Lab.frame;
import static dev.heatsink.bench.limits.Verdict.expect;
import static dev.heatsink.bench.limits.Verdict.expectStart;
import static dev.heatsink.testkit.RawClient.bulk;

import dev.heatsink.testkit.FaultProxy;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.List;
import java.util.Random;

/** Takes every path through a node that holds a buffer, and checks every reply. */
final class SoakTraffic implements AutoCloseable {
  private static final int DEPTH = 40;
  private static final int ROUNDS_PER_CUT = 8;
  private static final String NIL = "$-1\r\n";
  private static final String QUEUED = "+QUEUED\r\n";
  private static final String LINK_ERROR = "-ERR Heatsink";

  /** Above the size at which a command takes a link of its own. */
  private static final String LARGE = Lab.value(3 * Lab.MIB / 2);

  private final int port;
  private final FaultProxy proxy;
  private final Random random = new Random(1);
  private final RawClient direct;

  /** Stays for the whole soak, so that whatever a connection gathers shows. */
  private final RawClient regular;

  private long count;

  SoakTraffic(int port, RedisServer redis, FaultProxy proxy) {
    this.port = port;
    this.proxy = proxy;
    direct = redis.connect();
    regular = RawClient.connect(port);
  }

  void round(long number) {
    try (RawClient visitor = RawClient.connect(port)) {
      expectStart(visitor.call("HELLO", "3"), "%");
      for (RawClient client : List.of(regular, visitor)) {
        copies(client, "hot:" + number);
        combining(client);
        largeValues(client);
        transactions(client);
        blocking(client);
      }
    }
    messages();
    vanishing();
    if (number % ROUNDS_PER_CUT == 0) {
      lostLinks();
    }
  }

  @Override
  public void close() {
    direct.close();
    regular.close();
  }

  private void copies(RawClient client, String key) {
    for (int version = 0; version < 2; version++) {
      String value = Lab.value(1 + random.nextInt(4000));
      expect(direct.call("SET", key, value, "EX", "60"), OK);
      repeat(client, frame("GET", key), bulk(value));
      repeat(client, frame("MGET", key, key), frame(value, value));
    }
    expect(client.call("DEL", key), ":1\r\n");
  }

  private void combining(RawClient client) {
    client.sendRaw(frame("INCR", "count").repeat(DEPTH));
    for (int i = 0; i < DEPTH; i++) {
      expect(client.read(), ":" + ++count + "\r\n");
    }
    repeat(client, frame("SET", "text", "v"), OK);
    repeat(client, "INCR text\r\n", "-ERR value is not an integer or out of range\r\n");
  }

  private void largeValues(RawClient client) {
    String value = LARGE.substring(random.nextInt(LARGE.length()));
    expect(client.call("SET", "large", value), OK);
    expect(client.call("GET", "large"), bulk(value));
  }

  private void transactions(RawClient client) {
    client.sendRaw(frame("WATCH", "count") + frame("MULTI") + frame("INCR", "count"));
    expectAll(client, OK, OK, QUEUED);
    expect(client.call("EXEC"), "*1\r\n:" + ++count + "\r\n");
  }

  private void blocking(RawClient client) {
    client.send("BLPOP", "jobs", "20");
    awaitBlocked(1);
    expect(direct.call("LPUSH", "jobs", "job"), ":1\r\n");
    expect(client.read(), frame("jobs", "job"));
  }

  private void messages() {
    try (RawClient subscriber = subscribe()) {
      String message = LARGE.substring(0, random.nextInt(200_000));
      for (int i = 0; i < 3; i++) {
        expectStart(regular.call("PUBLISH", "news", message), ":");
      }
      expect(subscriber.read(), frame("message", "news", message)); // it leaves the others unread
    }
  }

  /** Clients that leave inside a command, a transaction, a wait or a reply, or send rubbish. */
  private void vanishing() {
    String write = frame("SET", "unfinished", LARGE);
    List<String> lastWords =
        List.of(
            write.substring(0, random.nextInt(write.length())),
            frame("MULTI") + frame("INCR", "count"),
            frame("GET", "large").repeat(4),
            frame("GET", "large") + frame("QUIT"),
            frame("PING") + "*1\r\n?\r\n");
    for (String words : lastWords) {
      try (Crowd crashing = new Crowd(port, 1)) {
        crashing.offer(words);
        expect(regular.call("GET", "unfinished"), NIL);
      }
    }
    try (RawClient waiter = RawClient.connect(port)) {
      waiter.send("BLPOP", "jobs", "0");
      awaitBlocked(1);
    }
    awaitBlocked(0);
  }

  /**
   * Cuts every link while a read, a write, a wait, a transaction and a subscriber depend on one.
   */
  private void lostLinks() {
    try (RawClient subscriber = subscribe();
        RawClient waiter = RawClient.connect(port);
        RawClient queuer = RawClient.connect(port)) {
      expect(queuer.call("MULTI"), OK);
      waiter.send("BLPOP", "jobs", "0");
      awaitBlocked(1);
      proxy.holdReplies();
      regular.sendRaw(frame("SET", "cut", "v") + frame("GET", "large"));
      eventually("a reply to be held").until(() -> proxy.heldReplies().contains(OK));
      proxy.cut();
      proxy.release();
      expectStart(regular.read(), LINK_ERROR);
      expectStart(regular.read(), LINK_ERROR);
      expectStart(waiter.read(), LINK_ERROR);
      Verdict.require(
          subscriber.isClosedByServer() && queuer.isClosedByServer(),
          "a client stayed connected although its state was lost");
    }
    eventually("a new link").until(() -> regular.call("PING").equals(PONG));
    awaitBlocked(0);
  }

  private RawClient subscribe() {
    RawClient subscriber = RawClient.connect(port);
    expect(
        subscriber.call("SUBSCRIBE", "news"),
        "*3\r\n" + bulk("subscribe") + bulk("news") + ":1\r\n");
    return subscriber;
  }

  private void awaitBlocked(int clients) {
    eventually(clients + " blocked clients")
        .until(() -> direct.call("INFO", "clients").contains("\nblocked_clients:" + clients));
  }

  private static void repeat(RawClient client, String request, String reply) {
    client.sendRaw(request.repeat(DEPTH));
    for (int i = 0; i < DEPTH; i++) {
      expect(client.read(), reply);
    }
  }

  private static void expectAll(RawClient client, String... replies) {
    for (String reply : replies) {
      expect(client.read(), reply);
    }
  }
}
