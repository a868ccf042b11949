package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.session.Requests.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the commands that concern a whole cluster to its servers. */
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

  private final Legs legs;

  Broadcast(Legs legs) {
    this.legs = legs;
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
      sendTo(local ? legs.liveMembers() : legs.primaries(), fold, request);
    } else if (request.spec.name().equals("scan") && command.count() > 1) {
      scan(command, request);
    } else if (request.spec.route() == Route.WAIT && !legs.written().isEmpty()) {
      sendTo(legs.written(), Fold.LEAST, request);
    } else {
      return false;
    }
    return true;
  }

  private void sendTo(List<Address> primaries, Fold fold, Request request) {
    Iterator<Consumer<Reply>> takers = fold.takers(primaries.size(), request).iterator();
    primaries.forEach(primary -> legs.to(primary).send(request.call(), takers.next()));
  }

  /** A cursor from before a change of primaries starts again, as SCAN may repeat keys. */
  private void scan(Command command, Request request) {
    long given = command.number(1);
    if (given == Resp.NOT_A_NUMBER || given < 0) {
      request.accept(Reply.error("ERR invalid cursor"));
      return;
    }
    List<Address> primaries = legs.primaries();
    long digest =
        (long) Math.floorMod(primaries.toString().hashCode(), 1 << DIGEST_BITS) << INDEX_BITS;
    long place = (given & ((1 << SHIFT) - 1)) ^ digest;
    boolean current = given != 0 && place < primaries.size();
    int index = current ? (int) place : 0;
    List<String> words = new ArrayList<>(command.texts());
    words.set(1, Long.toString(current ? given >>> SHIFT : 0));
    legs.to(primaries.get(index))
        .send(
            Call.of(request.spec, request.start, words),
            page ->
                request.accept(
                    page.isError() ? page : withCursor(page, digest, index, primaries.size())));
  }

  private static Reply withCursor(Reply page, long digest, int index, int primaries) {
    List<Reply> parts = page.elements();
    long own = Long.parseUnsignedLong(parts.get(0).text());
    int next = own == 0 ? index + 1 : index;
    long cursor = next == primaries ? 0 : (own << SHIFT) | digest | next;
    return Long.numberOfLeadingZeros(own) <= SHIFT || primaries > 1 << INDEX_BITS
        ? Errors.unsupported("SCAN of so many keys or primaries")
        : Reply.array(List.of(Reply.bulk(Long.toString(cursor)), parts.get(1)));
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
        .forEach(word -> FOLDS.computeIfAbsent(command, name -> new HashMap<>()).put(word, fold));
  }
}
