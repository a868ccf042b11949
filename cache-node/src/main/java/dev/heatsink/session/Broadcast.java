package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.Warden;
import dev.heatsink.session.Requests.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the commands that concern all keys or all servers to each primary in use. */
final class Broadcast {
  private static final Map<String, Map<String, Fold>> FOLDS = new HashMap<>();

  // A cursor of SCAN is the primary's own, then a digest of the list of primaries, then an index.
  private static final int INDEX_BITS = 10;
  private static final int DIGEST_BITS = 12;
  private static final int SHIFT = INDEX_BITS + DIGEST_BITS;

  static {
    add(Fold.SUM, "dbsize", "");
    add(Fold.JOINED, "keys", "");
    add(Fold.ANY_VALUE, "randomkey", "");
    add(Fold.FIRST, "flushall", "");
    add(Fold.FIRST, "flushdb", "");
    add(Fold.FIRST, "script", "load flush");
    add(Fold.LEAST, "script", "exists");
    add(Fold.ANY_SUCCESS, "script", "kill");
    add(Fold.FIRST, "function", "load delete flush restore");
    add(Fold.ANY_SUCCESS, "function", "kill");
    add(Fold.JOINED, "pubsub", "shardchannels");
    add(Fold.MOST, "pubsub", "shardnumsub");
    add(Fold.FIRST, "config", "set resetstat rewrite");
    add(Fold.FIRST, "acl", "setuser deluser load save");
  }

  private final Sessions shared;
  private final Legs legs;
  private final Login login;

  Broadcast(Sessions shared, Legs legs, Login login) {
    this.shared = shared;
    this.legs = legs;
    this.login = login;
  }

  /** Returns whether one primary's answer would be only part of the truth. */
  static boolean concerns(Command command, Spec spec) {
    return spec.name().equals("scan") || foldOf(command, spec) != null;
  }

  /** Sends a request if it is for several primaries, and returns whether it was. */
  boolean send(Command command, Request request) {
    Fold fold = foldOf(command, request.spec);
    if (fold != null) {
      // These are not replicated, and a failover must not undo them.
      boolean local = command.is(0, "acl") || command.is(0, "config");
      sendTo(
          realmsFor(request.spec).flatMap(local ? legs::toLiveMembers : legs::toPrimaries).toList(),
          fold,
          request);
    } else if (request.spec.name().equals("scan") && command.count() > 1) {
      scan(command, request);
    } else if (request.spec.route() == Route.WAIT && !legs.written().isEmpty()) {
      sendTo(legs.written(), Fold.LEAST, request);
    } else {
      return false;
    }
    return true;
  }

  /**
   * Scripts and rights also go to an origin that keys are moving to, which is about to need them.
   */
  private Stream<Integer> realmsFor(Spec spec) {
    Warden warden = shared.warden();
    Stream<String> names = warden.map().origins().stream();
    if (spec.name().matches("dbsize|keys|scan|randomkey|flushdb")) {
      names = names.limit(Customs.governs(spec, login) ? Long.MAX_VALUE : 1);
    } else if (spec.name().matches("(pubsub|config).*")) {
      names = names.limit(1);
    } else if (!spec.name().equals("flushall")) {
      names =
          Stream.concat(names, Stream.ofNullable(warden.map().rules().underWay()).map(Move::to));
    }
    // An origin that misses a script says so later, and the client loads it again.
    boolean optional = spec.name().startsWith("script");
    return names
        .map(warden::indexOf)
        .filter(realm -> realm == 0 || (realm > 0 && (!optional || warden.isReachable(realm))))
        .distinct();
  }

  private void sendTo(List<Leg> all, Fold fold, Request request) {
    Iterator<Consumer<Reply>> takers = fold.takers(all.size(), request).iterator();
    for (Leg leg : all) {
      Consumer<Reply> taker = takers.next();
      leg.send(request.call(), reply -> taker.accept(withoutStrangers(reply, request.spec, leg)));
    }
  }

  /** A cursor from before a change of primaries or a move starts again, as SCAN may repeat keys. */
  private void scan(Command command, Request request) {
    long given = command.number(1);
    if (given == Resp.NOT_A_NUMBER || given < 0) {
      request.accept(Reply.error("ERR invalid cursor"));
      return;
    }
    List<Leg> primaries = realmsFor(request.spec).flatMap(legs::toPrimaries).toList();
    long hash =
        primaries.stream().map(Leg::address).toList().toString().hashCode()
            + shared.warden().map().rules().flips();
    long digest = (long) Math.floorMod(hash, 1 << DIGEST_BITS) << INDEX_BITS;
    long place = (given & ((1 << SHIFT) - 1)) ^ digest;
    boolean current = given != 0 && place < primaries.size();
    int index = current ? (int) place : 0;
    List<String> words = new ArrayList<>(command.texts());
    words.set(1, Long.toString(current ? given >>> SHIFT : 0));
    Leg leg = primaries.get(index);
    leg.send(
        Call.of(request.spec, request.start, words),
        page ->
            request.accept(
                page.isError() ? page : withCursor(page, leg, digest, index, primaries.size())));
  }

  private Reply withCursor(Reply page, Leg leg, long digest, int index, int primaries) {
    List<Reply> parts = page.elements();
    long own = Long.parseUnsignedLong(parts.get(0).text());
    int next = own == 0 ? index + 1 : index;
    long cursor = next == primaries ? 0 : (own << SHIFT) | digest | next;
    return Long.numberOfLeadingZeros(own) <= SHIFT || primaries > 1 << INDEX_BITS
        ? Errors.unsupported("SCAN of so many keys or primaries")
        : Reply.array(List.of(Reply.bulk(Long.toString(cursor)), residents(parts.get(1), leg)));
  }

  /** Leaves out the keys that a move has left behind in an origin, or is still copying to it. */
  private Reply withoutStrangers(Reply reply, Spec spec, Leg leg) {
    if (spec.name().equals("keys") && !reply.isError()) {
      return residents(reply, leg);
    }
    boolean stranger =
        spec.name().equals("randomkey") && reply.type() == '$' && !livesAt(reply, leg);
    return stranger ? Reply.nil('$', login.identity().resp3()) : reply;
  }

  private Reply residents(Reply keys, Leg leg) {
    return Reply.array(keys.elements().stream().filter(key -> livesAt(key, leg)).toList());
  }

  private boolean livesAt(Reply key, Leg leg) {
    Warden warden = shared.warden();
    return key.isNil()
        || login.identity().database() != 0
        || warden.indexOf(warden.map().find(key.text()).origin()) == leg.realm;
  }

  private static @Nullable Fold foldOf(Command command, Spec spec) {
    Map<String, Fold> bySubcommand = FOLDS.getOrDefault(spec.name().split("\\|", -1)[0], Map.of());
    return bySubcommand.entrySet().stream()
        .filter(entry -> entry.getKey().isEmpty() || command.is(1, entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  private static void add(Fold fold, String command, String subcommands) {
    Stream.of(subcommands.split(" "))
        .forEach(word -> FOLDS.computeIfAbsent(command, _ -> new HashMap<>()).put(word, fold));
  }
}
