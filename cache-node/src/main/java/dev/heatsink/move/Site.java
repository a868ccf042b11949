package dev.heatsink.move;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Layout;
import dev.heatsink.origin.NamedOrigin;
import dev.heatsink.rules.RuleException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One end of a move: a link to each primary of an origin. A link that is lost is never replaced, so
 * no change goes unannounced, and a mover that has been cut off stays so. The mover's thread calls
 * it, and blocks; the links live on a loop of their own.
 */
final class Site implements AutoCloseable {
  private static final String PAGE = "1000";

  private final NamedOrigin origin;
  private final Loop loop;
  private final Layout layout;
  private final Map<Address, Link> links = new LinkedHashMap<>();
  private final List<String> slots;

  /** The loop's: what fails if a link is lost. */
  private CompletableFuture<List<Reply>> pending = new CompletableFuture<>();

  Site(NamedOrigin origin, Loop loop, Dialer dialer, String linkName) {
    this.origin = origin;
    this.loop = loop;
    layout = origin.layout();
    RuleException.require(layout.recognised(), "origin '" + origin.name() + "' cannot be reached");
    Identity own = new Identity(origin.uri().credentials(), 0, true);
    try {
      for (Address primary : layout.primaries()) {
        links.put(
            primary,
            Waiting.patientlyOn(
                loop, () -> dialer.dial(primary, own).thenApply(made -> watched(made.link()))));
      }
      onAll("CLIENT", "SETNAME", linkName);
      slots = ownSlots();
    } catch (RuleException failure) {
      close();
      throw new RuleException("cannot use origin '" + origin.name() + "': " + failure.getMessage());
    }
  }

  String name() {
    return origin.name();
  }

  boolean isCluster() {
    return layout.isCluster();
  }

  /** Runs a command for each key, on its primary, and returns the replies in the keys' order. */
  List<Reply> onEach(List<String> keys, Function<String, List<String>> command) {
    return run(keys.stream().map(this::linkFor).toList(), keys.stream().map(command).toList());
  }

  /** Runs a command whose first argument is its key. */
  Reply on(String... command) {
    return onEach(List.of(command[1]), _ -> List.of(command)).get(0);
  }

  List<Reply> onAll(String... command) {
    return run(
        List.copyOf(links.values()), links.values().stream().map(_ -> List.of(command)).toList());
  }

  /** Returns those of the keys that it has. */
  List<String> existing(List<String> keys) {
    List<Reply> found = onEach(keys, key -> List.of("EXISTS", key));
    return IntStream.range(0, keys.size())
        .filter(i -> found.get(i).integer() > 0)
        .mapToObj(keys::get)
        .toList();
  }

  /** Gives every key with a prefix at least once, a page at a time. A page may be empty. */
  void scan(String prefix, Consumer<List<String>> pages) {
    String pattern = prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
    for (Link link : links.values()) {
      String cursor = "0";
      do {
        List<String> scan = List.of("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE);
        List<Reply> page = run(List.of(link), List.of(scan)).get(0).elements();
        cursor = page.get(0).text();
        pages.accept(page.get(1).elements().stream().map(Reply::text).toList());
      } while (!cursor.equals("0"));
    }
  }

  /** Returns about how many pages {@link #scan} will give. */
  long pages() {
    return onAll("DBSIZE").stream()
        .mapToLong(size -> 1 + size.integer() / Long.parseLong(PAGE))
        .sum();
  }

  /** Has the changes that others make under a prefix reported from now on. */
  void follow(String prefix, Changes changes) {
    loop.executor().execute(() -> links.values().forEach(link -> link.onPush(changes::announced)));
    onAll("CLIENT", "TRACKING", "ON", "BCAST", "NOLOOP", "PREFIX", prefix);
  }

  /** Returns once every change made so far has been reported. */
  void awaitAnnouncements() {
    // A broadcast goes out at the end of the server's turn, and so can follow the first reply.
    onAll("PING");
    onAll("PING");
  }

  /** Closes the connections whose names match. */
  void hangUpOn(Predicate<String> names) {
    for (Link link : links.values()) {
      List<List<String>> kills =
          clients(link, names, "id").map(id -> List.of("CLIENT", "KILL", "ID", id)).toList();
      run(kills.stream().map(_ -> link).toList(), kills);
    }
  }

  /** Returns the hosts that have a connection of this name. */
  List<String> hostsOf(String name) {
    return links.values().stream()
        .flatMap(link -> clients(link, name::equals, "addr"))
        .map(address -> address.replaceFirst(":\\d+$", ""))
        .distinct()
        .toList();
  }

  /** Gives one field of each connection whose name matches. */
  private Stream<String> clients(Link link, Predicate<String> names, String field) {
    String clients = run(List.of(link), List.of(List.of("CLIENT", "LIST"))).get(0).text();
    return clients
        .substring("txt:".length())
        .lines()
        .filter(line -> names.test(valueIn(line, "name")))
        .map(line -> valueIn(line, field));
  }

  private static String valueIn(String line, String field) {
    return (" " + line).replaceFirst(".*? " + field + "=(\\S*) .*", "$1");
  }

  /** Throws if keys may have gone to a server that this has no link to. */
  void requireSameLayout() {
    RuleException.require(
        origin.layout().primaries().equals(layout.primaries())
            && ownSlots().equals(slots)
            && slots.stream().noneMatch(own -> own.contains("[")),
        "origin '" + name() + "' has failed over or is being resharded");
  }

  @Override
  public void close() {
    List<Link> all = List.copyOf(links.values());
    loop.executor().execute(() -> all.forEach(link -> link.close("the mover is done")));
  }

  private List<String> ownSlots() {
    return layout.isCluster()
        ? onAll("CLUSTER", "NODES").stream()
            .flatMap(nodes -> nodes.text().lines().filter(line -> line.contains(" myself,")))
            .map(own -> own.contains(",master") + own.replaceFirst(".*connected", ""))
            .toList()
        : List.of();
  }

  private Link linkFor(String key) {
    Link link = links.get(layout.owner(layout.isCluster() ? HashSlot.of(key) : 0));
    if (link == null) {
      throw new RuleException("origin '" + name() + "' has slots that no primary serves");
    }
    return link;
  }

  private Link watched(Link link) {
    // A server may close idle links, and a sweep can be busy with another primary for long.
    Runnable ping = () -> link.send(Resp.command("PING"), Receiver.NOBODY);
    Future<?> pings = loop.executor().scheduleWithFixedDelay(ping, 1, 1, TimeUnit.SECONDS);
    link.onClose(() -> {
      pings.cancel(false);
      pending.completeExceptionally(lost(link));
    });
    return link;
  }

  private RuleException lost(Link link) {
    return new RuleException(
        "the link to origin '" + name() + "' was lost (" + link.closeReason() + ")");
  }

  private List<Reply> run(List<Link> ways, List<List<String>> commands) {
    if (commands.isEmpty()) {
      return List.of();
    }
    List<byte[]> frames = commands.stream().map(Resp::command).toList();
    List<Reply> replies = Waiting.on(loop, () -> send(ways, frames));
    for (int i = 0; i < replies.size(); i++) {
      if (replies.get(i).isError("ERR Heatsink cannot hold")) {
        throw new RuleException(
            "the value of '%.200s' is too large for this node; run the command on one whose heap is ten times its size"
                .formatted(commands.get(i).get(1).replaceAll("[^ -~]", "?")));
      }
      // A key may change its type between two commands, and is then announced.
      if (replies.get(i).isError() && !replies.get(i).isError("WRONGTYPE")) {
        throw new RuleException(
            "origin '%s' answers %s with: %s"
                .formatted(name(), commands.get(i).get(0), replies.get(i).text()));
      }
    }
    return replies;
  }

  private CompletableFuture<List<Reply>> send(List<Link> ways, List<byte[]> frames) {
    for (Link link : links.values()) {
      if (!link.isOpen()) {
        throw lost(link);
      }
    }
    CompletableFuture<List<Reply>> all = new CompletableFuture<>();
    pending = all;
    Reply[] replies = new Reply[frames.size()];
    int[] missing = {replies.length};
    for (int i = 0; i < replies.length; i++) {
      int index = i;
      Link link = ways.get(i);
      link.send(
          frames.get(i),
          (_, reply) -> {
            replies[index] = reply.copy();
            if (--missing[0] == 0) {
              all.complete(Arrays.asList(replies));
            }
          });
      link.suspendTimeout(); // a large value takes its time
    }
    return all;
  }
}
