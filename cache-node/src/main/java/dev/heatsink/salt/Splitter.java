package dev.heatsink.salt;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.origin.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Salts a key, if it is fit for that. The admin loop owns it. */
final class Splitter {
  static final int MOST_WAYS = 64;
  private static final int MOST_KEY_BYTES = 1024;

  /** Record and sub-keys expire this long before the key, or a late settle would recreate it. */
  private static final long AHEAD_MILLIS = 1000;

  private static final long LEAST_TTL_MILLIS = 15_000;
  private static final long MOST_VALUE = Long.MAX_VALUE / 4;

  /** Allows for clocks that run at slightly different rates. */
  private static final long WAIT_NANOS = SaltKeeper.LEASE_NANOS + SaltKeeper.LEASE_NANOS / 20;

  private final Loop loop;
  private final Store store;
  private final Protocol protocol;
  private final Supplier<Layout> layout;

  Splitter(Loop loop, Store store, Supplier<Layout> layout) {
    this.loop = loop;
    this.store = store;
    this.layout = layout;
    protocol = new Protocol(store);
  }

  /** Completes when the salt takes adds, one lease after it has been published. */
  CompletableFuture<Salt> split(String key, int ways, boolean manual) {
    return completedFuture(key)
        .thenRun(() -> checkRequest(key, ways))
        .thenCompose(_ -> store.run("TYPE", key))
        .thenApply(type -> new Salt(key, kindOf(type), generation(), slots(key, ways), manual))
        .thenCompose(salt ->
            checkValue(salt)
                .thenCompose(_ -> life(key))
                .thenCompose(_ -> checkRights(salt))
                .thenCompose(_ -> protocol.create(salt))
                .thenCompose(_ -> afterLease())
                .thenCompose(_ -> life(key))
                .thenCompose(millis -> protocol.open(salt, millis))
                .thenApply(_ -> salt));
  }

  private static void checkRequest(String key, int ways) {
    require(ways >= 2 && ways <= MOST_WAYS, "a salt has from 2 to " + MOST_WAYS + " ways");
    require(key.length() <= MOST_KEY_BYTES, "its name is longer than " + MOST_KEY_BYTES + " bytes");
    require(!key.startsWith(Housekeeping.RESERVED), "it is reserved");
  }

  private static Kind kindOf(Reply type) {
    require(!type.text().equals("none"), "there is no such key in database 0");
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.type().equals(type.text()))
        .findFirst()
        .orElseThrow(() -> new SaltException("it is a " + type.text()));
  }

  private CompletableFuture<?> checkValue(Salt salt) {
    if (salt.kind() != Kind.STRING) {
      return completedFuture(true);
    }
    return store
        .run("GET", salt.key())
        .thenAccept(text -> {
          byte[] digits = text.bytes();
          long value = Resp.parseLong(digits, 0, digits.length);
          require(
              value > -MOST_VALUE && value < MOST_VALUE, "it is no integer, or close to overflow");
        });
  }

  /** An add that could not be settled must not be taken. These commands change nothing. */
  private CompletableFuture<?> checkRights(Salt salt) {
    String subKey = salt.subKey(0);
    return Futures.all(
            Stream.of(
                    salt.kind().add(salt.key(), "", "nothing"),
                    Kind.HASH.add(subKey, "", "nothing"),
                    List.of("HVALS", subKey),
                    List.of("HGETALL", subKey),
                    List.of("HDEL", subKey, ""),
                    List.of("DEL", subKey))
                .map(command -> store.ask(HashSlot.of(command.get(1)), Resp.command(command))))
        .thenAccept(replies ->
            replies.stream()
                .filter(reply -> reply.isError() && !reply.isError("ERR value"))
                .forEach(refusal -> require(false, refusal.text())));
  }

  private CompletableFuture<Long> life(String key) {
    return store
        .run("PTTL", key)
        .thenApply(ttl -> {
          require(
              ttl.integer() == -1 || ttl.integer() >= LEAST_TTL_MILLIS, "it is close to expiry");
          return ttl.integer() - AHEAD_MILLIS;
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private CompletableFuture<Boolean> afterLease() {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    loop.executor().schedule(() -> over.complete(true), WAIT_NANOS, TimeUnit.NANOSECONDS);
    return over;
  }

  /** Goes round the primaries, ending with the key's own, which has the settling to do. */
  private List<Integer> slots(String key, int ways) {
    Layout known = layout.get();
    List<Address> primaries = new ArrayList<>(known.primaries());
    Collections.shuffle(primaries);
    Address own = known.owner(HashSlot.of(key));
    if (own != null && primaries.remove(own)) {
      primaries.add(own);
    }
    return IntStream.range(0, ways)
        .mapToObj(way -> slotOn(primaries.get(way % primaries.size()), known))
        .toList();
  }

  private static int slotOn(Address primary, Layout known) {
    int slot = ThreadLocalRandom.current().nextInt(HashSlot.COUNT);
    while (!primary.equals(known.owner(slot))) {
      slot = (slot + 1) % HashSlot.COUNT;
    }
    return slot;
  }

  private static String generation() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new SaltException(otherwise);
    }
  }
}
