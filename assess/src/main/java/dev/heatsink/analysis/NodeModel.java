package dev.heatsink.analysis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.analysis.CopyModel.Outcome;
import dev.heatsink.analysis.Findings.Relief;
import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.combine.Merge;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.heat.Warmth;
import dev.heatsink.trace.Request;
import io.netty.channel.DefaultEventLoop;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts what one loop of one node would send to the origin, with exact copies. Time passes in
 * round trips: warm writes to a key within one are combined, and one with hits but no other command
 * costs a barrier.
 */
final class NodeModel {
  private static final int MOST_REMEMBERED = 65_536;

  private final long roundNanos;
  private final Loop loop;
  private final Warmth warmth;
  private final CopyModel copies;
  private final Set<String> inTransaction =
      Collections.newSetFromMap(CopyModel.latest(MOST_REMEMBERED));

  /** The round in which each kind of write to a key was last sent as a batch. */
  private final Map<Long, Long> batches = CopyModel.latest(MOST_REMEMBERED);

  private long now;
  private long round = -1;
  private boolean hitInRound;
  private boolean sentInRound;
  private long requests;
  private long fromCopies;
  private long combined;
  private long fills;
  private long barriers;
  private long commands;

  NodeModel(Duration roundTrip) {
    roundNanos = roundTrip.toNanos();
    loop = new Loop(new DefaultEventLoop(), () -> now); // given no task, it starts no thread
    warmth = new Warmth(loop);
    copies = new CopyModel(warmth);
  }

  /** Takes a request, and returns which of its keys the origin is spared. */
  BitSet take(Request request, Command command, Spec spec, List<String> keys, long nowNanos) {
    advanceTo(nowNanos);
    BitSet spared = new BitSet();
    Route route = routeOf(request, spec);
    if (keys.isEmpty()) {
      if (spec.name().startsWith("flush") || spec.name().equals("swapdb")) {
        copies.flush();
      }
    } else if (route == Route.COPYABLE || route == Route.GATHER) {
      read(request, spec, keys, spared);
    } else if (spec.writes()) {
      write(request, command, spec, route, keys, spared);
    }
    if (!request.isScripted()) {
      requests++;
      if (keys.isEmpty() || spared.cardinality() < keys.size()) {
        commands++;
        sentInRound |= route.isShared();
      } else if (spec.writes()) {
        combined++;
      } else {
        fromCopies++;
        hitInRound = true;
      }
    }
    return spared;
  }

  Relief relief() {
    endRound();
    long sent = commands + barriers;
    double share = requests == 0 ? 0 : 1 - (double) sent / requests;
    return new Relief(fromCopies, combined, fills, barriers, sent, share);
  }

  /** What a script or a transaction runs is neither copied nor combined. */
  private Route routeOf(Request request, Spec spec) {
    switch (spec.name()) {
      case "multi" -> inTransaction.add(request.client());
      case "exec", "discard", "reset" -> inTransaction.remove(request.client());
      default -> {}
    }
    boolean apart = request.isScripted() || inTransaction.contains(request.client());
    return apart ? Route.TRANSACTION : spec.route();
  }

  private void read(Request request, Spec spec, List<String> keys, BitSet spared) {
    List<String> words = request.words();
    boolean gathers = spec.route() == Route.GATHER;
    long form = spec.name().hashCode();
    for (int i = 2; !gathers && i < words.size(); i++) {
      form = Use.HASHER.hashLongLongToLong(form, Use.HASHER.hashCharsToLong(words.get(i)));
    }
    for (int i = 0; i < keys.size(); i++) {
      Key key = Key.of(keys.get(i).getBytes(ISO_8859_1));
      long id = key.hash() + request.database();
      long read = Use.HASHER.hashLongLongToLong(id, form);
      Outcome outcome = copies.read(key, id, read, keys.size(), now);
      spared.set(i, outcome == Outcome.HIT);
      if (outcome == Outcome.FILL || outcome == Outcome.FIRST_FILL) {
        fills++;
        commands += (outcome == Outcome.FIRST_FILL ? 2 : 0) + (gathers && i > 0 ? 1 : 0);
      }
    }
  }

  private void write(
      Request request, Command command, Spec spec, Route route, List<String> keys, BitSet spared) {
    Merge merge = route.isShared() ? spec.merge() : null;
    boolean fits = merge != null && (!request.isWhole() || merge.fits(command));
    for (String name : keys) {
      Key key = Key.of(name.getBytes(ISO_8859_1));
      long id = key.hash() + request.database();
      copies.write(id);
      if (route.isShared() && warmth.countWrite(key, command.size()) && fits) {
        String field = merge == Merge.HINCRBY && request.isWhole() ? request.words().get(2) : "";
        long batch =
            Use.HASHER.hashLongLongLongToLong(id, spec.name().hashCode(), field.hashCode());
        Long before = batches.put(batch, round);
        spared.set(0, before != null && before == round);
      }
    }
  }

  private void advanceTo(long nowNanos) {
    now = nowNanos;
    loop.tick();
    if (now / roundNanos != round) {
      endRound();
      round = now / roundNanos;
    }
  }

  private void endRound() {
    barriers += hitInRound && !sentInRound ? 1 : 0;
    hitInRound = false;
    sentInRound = false;
  }
}
