package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Watcher;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.resp.Shape;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Lease;
import dev.heatsink.origin.Origins;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A client's subscriptions among several primaries. They have RESP3 links of their own, so its
 * other commands can still go to any primary. Any one primary hears what is published; only a shard
 * channel's owner hears that channel, and each primary has its own keyspace events.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Subscriptions {
  private static final Reply ALREADY_WRITTEN = Reply.of(new byte[0]);

  /** Has a reply that no user can be denied, and so marks the end of a command's confirmations. */
  private static final byte[] MARK = Resp.command("HELLO");

  private static final String KEYSPACE = "__keyspace@0__:";
  private static final String KEYEVENT = "__keyevent@0__:";

  private record Step(Address primary, List<String> words) {}

  private final Sessions shared;
  private final Origins origins;
  private final Client client;
  private final Login login;
  private final Map<Address, Feed> feeds = new HashMap<>();
  private final Map<String, Address> shardChannels = new LinkedHashMap<>();
  private final Deque<Step> steps = new ArrayDeque<>();
  private @Nullable Consumer<Reply> request;
  private @Nullable Address home;
  private long channelsAndPatterns;
  private boolean abandoned;

  Subscriptions(Sessions shared, Client client, Login login) {
    this.shared = shared;
    this.origins = shared.origins();
    this.client = client;
    this.login = login;
  }

  static boolean concern(Spec spec) {
    return spec.name().matches("[ps]?(un)?subscribe");
  }

  /** Returns whether the client is in the mode in which RESP2 allows next to no commands. */
  boolean excludeCommands() {
    return any() && !client.speaksResp3();
  }

  /** Returns Redis's reply to another command in that mode. */
  static Reply replyInstead(Command command, Spec spec) {
    if (spec.name().equals("ping") && command.count() <= 2) {
      return Reply.array(
          List.of(Reply.bulk("pong"), Reply.bulk(command.count() == 2 ? command.text(1) : "")));
    }
    return Reply.error(
        "ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context"
            .formatted(spec.name()));
  }

  boolean any() {
    return channelsAndPatterns > 0 || !shardChannels.isEmpty();
  }

  /** Takes a command of the SUBSCRIBE family. No other may be in flight. */
  void take(Command command, Spec spec, Consumer<Reply> taker) {
    Address main = home != null && feeds.containsKey(home) ? home : origins.home().address();
    home = main;
    request = taker;
    String name = spec.name();
    List<String> words = command.texts();
    List<String> channels = words.subList(1, words.size());
    if (name.equals("ssubscribe") || name.equals("sunsubscribe")) {
      boolean all = channels.isEmpty() && name.equals("sunsubscribe");
      for (String channel : all ? shardChannels.keySet() : channels) {
        Address owner = origins.layout().owner(HashSlot.of(channel));
        Address primary = shardChannels.getOrDefault(channel, owner == null ? main : owner);
        steps.add(new Step(primary, List.of(name, channel)));
      }
      if (steps.isEmpty()) {
        steps.add(new Step(main, words));
      }
    } else {
      planOnOthers(name, channels, main);
      steps.add(new Step(main, words));
    }
    next();
  }

  /** Stops the messages while the client does not read, so that the origin's limits apply. */
  void setClientBackedUp(boolean backedUp) {
    feeds.values().forEach(feed -> feed.link.setReading(!backedUp || request != null));
  }

  /** Puts the links under the user that the client has just become. */
  void followLogin() {
    List<String> auth = new ArrayList<>(List.of("AUTH"));
    auth.addAll(login.identity().credentials());
    for (Feed feed : feeds.values()) {
      feed.link.send(
          Resp.command(auth),
          (_, reply) -> {
            if (reply.isError()) {
              client.close();
            }
          });
    }
  }

  /** Ends all subscriptions. */
  void clear() {
    List<Feed> all = List.copyOf(feeds.values());
    feeds.clear();
    all.forEach(feed -> feed.link.close("its client has no subscriptions"));
    shardChannels.clear();
    channelsAndPatterns = 0;
    home = null;
  }

  void abandon() {
    abandoned = true;
    clear();
  }

  private void planOnOthers(String name, List<String> channels, Address main) {
    List<String> words = new ArrayList<>(List.of(name));
    channels.stream().filter(channel -> channel.startsWith("__key")).forEach(words::add);
    boolean leaving = name.contains("un");
    if (words.size() > 1 || (leaving && channels.isEmpty())) {
      (leaving ? feeds.keySet() : primariesWithKeys())
          .stream()
              .filter(primary -> !primary.equals(main))
              .forEach(primary -> steps.add(new Step(primary, words)));
    }
  }

  // An origin that has no keys yet may get some, and a subscription cannot follow them then.
  private List<Address> primariesWithKeys() {
    return IntStream.range(0, shared.realms().size())
        .filter(realm -> realm == 0 || shared.warden().isReachable(realm))
        .mapToObj(realm -> shared.realms().get(realm).layout().primaries())
        .flatMap(List::stream)
        .toList();
  }

  private Origins realmOf(Address primary) {
    return shared.realms().stream()
        .filter(realm -> realm.layout().primaries().contains(primary))
        .findFirst()
        .orElse(origins);
  }

  private void next() {
    Step step = steps.poll();
    if (step == null) {
      finish(ALREADY_WRITTEN);
    } else if (feeds.containsKey(step.primary)) {
      feeds.get(step.primary).run(step.words);
    } else {
      realmOf(step.primary)
          .at(step.primary)
          .borrow(login.identity().withResp3(true))
          .whenComplete((lease, failure) -> connected(step, lease, failure));
    }
  }

  private void connected(Step step, Lease lease, @Nullable Throwable failure) {
    if (failure != null) {
      if (!any()) {
        clear();
      }
      finish(LinkException.from(failure).reply());
      client.resume();
    } else if (abandoned) {
      lease.link().close("its client left");
    } else {
      lease.relabel(login.labels());
      Feed feed = new Feed(step.primary, lease.link());
      feeds.put(step.primary, feed);
      feed.run(step.words);
    }
  }

  private void finish(Reply reply) {
    if (abandoned) {
      return;
    }
    Consumer<Reply> taker = Objects.requireNonNull(request);
    request = null;
    steps.clear();
    taker.accept(reply);
  }

  private void write(List<Reply> message) {
    ByteBuf out = client.out();
    Resp.writeNumber(out, client.speaksResp3() ? '>' : '*', message.size());
    message.forEach(part -> Shape.PLAIN.write(part, client.speaksResp3(), out));
  }

  /** The link to one primary. */
  private final class Feed implements Watcher {
    final Address primary;
    final Link link;
    private @Nullable Reply refusal;
    private boolean hasChannelsOrPatterns;

    Feed(Address primary, Link link) {
      this.primary = primary;
      this.link = link;
      link.onPush(this::pushed);
      link.watch(this);
    }

    /**
     * A command that succeeds has no reply. The mark's then takes its position, and needs another.
     */
    void run(List<String> words) {
      link.send(
          Resp.command(words),
          (_, reply) -> {
            refusal = reply.isError() ? reply.copy() : null;
            if (refusal == null) {
              link.out().writeBytes(MARK);
            }
          });
      link.send(MARK, (_, _) -> ran());
    }

    private void ran() {
      Reply error = refusal;
      if (error == null) {
        next();
      } else {
        boolean moved = origins.redirectionIn(error, primary, KeySlots.NONE) != null;
        finish(moved ? Errors.UNSETTLED : error);
      }
    }

    private void pushed(Reply push) {
      List<Reply> parts = push.elements();
      String kind = parts.get(0).text();
      switch (kind) {
        case "subscribe", "psubscribe", "unsubscribe", "punsubscribe" -> {
          hasChannelsOrPatterns = parts.get(2).integer() > 0;
          if (primary.equals(home)) {
            channelsAndPatterns = parts.get(2).integer();
            write(parts);
          }
        }
        case "ssubscribe", "sunsubscribe" -> confirmShard(parts, kind.equals("ssubscribe"));
        default -> {
          if (any() && kind.endsWith("message") && !isAboutStranger(parts)) {
            write(parts);
          }
        }
      }
    }

    /** What happens to a key's old value, or to its copy on the way, is no news of the key. */
    private boolean isAboutStranger(List<Reply> parts) {
      if (shared.realms().size() == 1) {
        return false;
      }
      String channel = parts.get(parts.size() - 2).text();
      boolean named = channel.startsWith(KEYSPACE);
      if (!named && !channel.startsWith(KEYEVENT)) {
        return false;
      }
      String key = named ? channel.substring(KEYSPACE.length()) : parts.getLast().text();
      int realm = shared.warden().indexOf(shared.warden().map().find(key).origin());
      return realm != shared.realms().indexOf(realmOf(primary));
    }

    private void confirmShard(List<Reply> parts, boolean joined) {
      if (request == null) { // the slot has moved, and a client subscribes anew when it reconnects
        client.close();
        return;
      }
      if (joined) {
        shardChannels.put(parts.get(1).text(), primary);
      } else {
        shardChannels.remove(parts.get(1).text());
      }
      write(List.of(parts.get(0), parts.get(1), Reply.number(shardChannels.size())));
    }

    @Override
    public void onProgress() {
      link.watch(this);
      if (request == null && !any()) {
        clear();
      }
      client.resume();
    }

    @Override
    public void onLost(Reply error) {
      boolean needed =
          request != null || hasChannelsOrPatterns || shardChannels.containsValue(primary);
      if (feeds.remove(primary, this) && needed) {
        if (request != null) {
          finish(error);
        }
        client.close();
      }
    }
  }
}
