package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.testkit.RawClient;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * A Redis of a few counters, named 0, 1, 2…, that takes one step when told to and remembers every
 * state it has been in. {@code EVAL key} increments a key without declaring it.
 */
final class ModelOrigin {
  static final int KEYS = 4;

  /** The counters as they were from {@code time} on. */
  record State(long time, long[] values) {}

  final List<State> history = new ArrayList<>(List.of(new State(0, new long[KEYS])));
  boolean announces = true;

  private final EmbeddedChannel link;
  private final LongSupplier clock;
  private final Deque<List<String>> received = new ArrayDeque<>();
  private final Deque<String> unsent = new ArrayDeque<>();
  private final Set<String> tracked = new HashSet<>();
  private boolean trackNext;

  ModelOrigin(EmbeddedChannel link, LongSupplier clock) {
    this.link = link;
    this.clock = clock;
  }

  int step() {
    return history.size() - 1;
  }

  /** Runs the link's next command, if one has arrived. */
  void runOne() {
    for (ByteBuf sent = link.readOutbound(); sent != null; sent = link.readOutbound()) {
      byte[] bytes = ByteBufUtil.getBytes(sent);
      sent.release();
      CommandParser parser = new CommandParser();
      for (int at = 0; at < bytes.length; received.add(parser.command().texts())) {
        at += parser.parse(bytes, at, bytes.length);
      }
    }
    if (!received.isEmpty()) {
      run(received.removeFirst());
    }
  }

  /** Lets up to {@code frames} frames reach the node. */
  void deliver(int frames) {
    StringBuilder bytes = new StringBuilder();
    for (int i = 0; i < frames && !unsent.isEmpty(); i++) {
      bytes.append(unsent.removeFirst());
    }
    if (!bytes.isEmpty()) {
      link.writeInbound(Unpooled.copiedBuffer(bytes, US_ASCII));
    }
  }

  /** Writes as another client would. */
  void add(String key, long amount) {
    long[] values = history.get(step()).values().clone();
    values[Integer.parseInt(key)] += amount;
    history.add(new State(clock.getAsLong(), values));
    if (tracked.remove(key) && announces) {
      unsent.add(">2\r\n$10\r\ninvalidate\r\n" + RawClient.encode(List.of(key)));
    }
  }

  private void run(List<String> command) {
    String key = command.size() > 1 ? command.get(1) : "";
    if (trackNext) {
      tracked.add(key);
    }
    trackNext = command.get(0).equals("CLIENT");
    switch (command.get(0).toLowerCase(Locale.ROOT)) {
      case "client", "ping" -> unsent.add("+OK\r\n");
      case "pttl" -> unsent.add(":-1\r\n");
      case "get", "getrange" -> unsent.add(RawClient.bulk(Long.toString(value(key))));
      case "mget" ->
          unsent.add(
              RawClient.encode(
                  command.stream()
                      .skip(1)
                      .map(each -> Long.toString(value(each)))
                      .collect(Collectors.toList())));
      case "incr", "eval" -> write(key, 1);
      case "incrby" -> write(key, Long.parseLong(command.get(2)));
      default -> throw new AssertionError("unexpected: " + command);
    }
  }

  // As in Redis, a connection's own write is announced after its reply.
  private void write(String key, long amount) {
    unsent.add(":" + (value(key) + amount) + "\r\n");
    add(key, amount);
  }

  private long value(String key) {
    return history.get(step()).values()[Integer.parseInt(key)];
  }
}
