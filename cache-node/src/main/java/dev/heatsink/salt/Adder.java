package dev.heatsink.salt;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Courier;
import dev.heatsink.origin.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one loop's salted adds to the sub-keys, each in turn. What the loop reads together goes as
 * one batch.
 *
 * <p>Sub-keys are written as the node's own user. So a client's add goes to one only while the
 * origin has let that client's user add to the key itself within the last second, and twice a
 * second one add goes to the key, to test that right again.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Adder {
  /** The reply to an add that has gone to a sub-key. */
  public static final Reply SALTED = Reply.status("SALTED");

  private static final long PERMIT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int MOST_FIELDS_PER_BATCH = 128;
  private static final int SAMPLING = 16;

  private record Pending(Add add, Identity identity, Consumer<Reply> taker) {}

  private static final class Permit {
    long grantedAt;
    long scoutedAt;
  }

  /** This loop's use of one salt. */
  private static final class Use {
    final Map<Identity, Permit> permits = new HashMap<>();
    List<Pending> batch = new ArrayList<>();
    Map<String, Long> amounts = new HashMap<>();
    int way = ThreadLocalRandom.current().nextInt(1 << 16);
  }

  private final Loop loop;
  private final Salts salts;
  private final Protocol protocol;
  private final Courier courier;
  private final Steadiness steadiness = new Steadiness();
  private final Map<Listed, Use> uses = new WeakHashMap<>();

  public Adder(Loop loop, Salts salts, Protocol protocol, Courier courier) {
    this.loop = loop;
    this.salts = salts;
    this.protocol = protocol;
    this.courier = courier;
    // A loop that has made no add yet must know what a failover has changed too.
    loop.executor().scheduleWithFixedDelay(() -> isSteady(loop.tick()), 0, 1, TimeUnit.SECONDS);
  }

  /** Counts an add that goes to its key, towards salting that. */
  public void count(Command command, Spec spec) {
    Add sample = ThreadLocalRandom.current().nextInt(SAMPLING) == 0 ? Add.in(command, spec) : null;
    if (sample != null) {
      salts.countAdds(sample.key(), SAMPLING);
    }
  }

  /** Returns the add that a command makes, if it fits an open salt. */
  public @Nullable Add fitting(Command command, Spec spec) {
    Add add = salts.view().size() == 0 ? null : Add.in(command, spec);
    Listed listed = add == null ? null : open(add.key());
    return add != null && listed != null && add.kind() == listed.salt.kind() ? add : null;
  }

  /** Returns whether a key has an open salt, and no TTL that the salt would share. */
  public boolean isSaltedForEver(String key) {
    Listed listed = open(key);
    return listed != null && !listed.expires;
  }

  /** Makes an add. The reply is {@link #SALTED}, the key's own, or an error. */
  public void send(Add add, Identity identity, Consumer<Reply> taker) {
    Pending pending = new Pending(add, identity, taker);
    Listed listed = open(add.key());
    if (listed == null || listed.salt.kind() != add.kind()) { // the keeper has just changed it
      addToKey(pending, new Permit());
      return;
    }
    Use use = uses.computeIfAbsent(listed, _ -> new Use());
    Permit permit = use.permits.computeIfAbsent(identity, _ -> new Permit());
    long now = loop.now();
    if (now - permit.grantedAt >= PERMIT_NANOS || now - permit.scoutedAt >= PERMIT_NANOS / 2) {
      permit.scoutedAt = now;
      addToKey(pending, permit);
      return;
    }
    if (use.batch.isEmpty()) {
      loop.executor().execute(() -> flush(listed, use));
    }
    use.batch.add(pending);
    use.amounts.merge(add.field(), add.amount(), Long::sum);
    if (use.amounts.size() == MOST_FIELDS_PER_BATCH) {
      flush(listed, use);
    }
  }

  private @Nullable Listed open(String key) {
    Listed listed = salts.view().find(key);
    return listed != null && isOpen(listed) ? listed : null;
  }

  private boolean isOpen(Listed listed) {
    return isSteady(loop.now()) && loop.now() < listed.openUntil;
  }

  // A cluster names its new primary, so there a lost link is no sign of one.
  private boolean isSteady(long now) {
    Layout layout = courier.layout();
    long linksLost = layout.isCluster() ? 0 : loop.counters().linksLost;
    return steadiness.holds(layout.primaries(), linksLost, now);
  }

  private void flush(Listed listed, Use use) {
    List<Pending> batch = use.batch;
    Map<String, Long> amounts = use.amounts;
    if (batch.isEmpty()) {
      return;
    }
    use.batch = new ArrayList<>();
    use.amounts = new HashMap<>();
    if (!isOpen(listed)) {
      batch.forEach(pending -> addToKey(pending, new Permit()));
      return;
    }
    use.way = (use.way + 1) % listed.salt.ways();
    protocol
        .add(listed.salt, use.way, amounts)
        .whenComplete((taken, failure) -> {
          listed.unsettled.add(failure == null && taken ? batch.size() : 0);
          listed.dirty.set(true);
          if (failure != null) {
            Reply error = errorFor(failure);
            batch.forEach(pending -> pending.taker.accept(error));
          } else if (taken) {
            loop.counters().saltedAdds += batch.size();
            batch.forEach(pending -> pending.taker.accept(SALTED));
          } else {
            listed.openUntil = 0;
            batch.forEach(pending -> addToKey(pending, new Permit()));
          }
        });
  }

  private void addToKey(Pending pending, Permit permit) {
    long sentAt = loop.now();
    courier
        .askAs(pending.identity, HashSlot.of(pending.add.key()), Resp.command(pending.add.words()))
        .exceptionally(Adder::errorFor)
        .thenAccept(reply -> {
          permit.grantedAt = reply.isError() ? 0 : sentAt;
          pending.taker.accept(reply);
        });
  }

  private static Reply errorFor(Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    return cause instanceof SaltException
        ? Reply.error(Failures.describe(failure))
        : LinkException.from(failure).reply();
  }
}
