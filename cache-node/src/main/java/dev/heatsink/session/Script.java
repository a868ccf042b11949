package dev.heatsink.session;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A script on a cluster. It can write and then return any error, so its own reply never proves that
 * it was redirected. A <em>probe</em> can: it names the same keys, and does nothing.
 *
 * <p>A script is sent again only if the same primary redirected both a probe just ahead of it and
 * one after it. The later one alone would be fooled by keys that leave once the script has run, and
 * the earlier one by keys that arrive just in time for it.
 *
 * <p>MULTI would tell the two kinds of error apart too, but a user may be denied it, it ends a
 * WATCH, and Redis 7.0 refuses any command in it when memory is full.
 */
final class Script implements Errand {
  private static final int KEY_COUNT = 2;

  /** What the scripts of one client have found out about its right to send EXISTS. */
  static final class Rights {
    private boolean allowed;
    private boolean denied;

    private void learnFrom(Reply exists) {
      denied |= exists.isError("NOPERM") || exists.isError("ERR unknown command");
      allowed = !denied && (allowed || !exists.isError());
    }
  }

  /** One way to a primary, with the ASKING that each command needs there, if it does. */
  private record Way(Leg leg, @Nullable Call asking) {
    void send(Call call, Consumer<Reply> taker) {
      call.sendAgainOn(leg, asking, taker);
    }
  }

  private final Call call;
  private final int slot;
  private final List<String> keys;
  private final Rights rights;

  /** Where it got what looks like a redirection, which a probe has yet to confirm. */
  private @Nullable Way claimedOn;

  private @Nullable Reply doubt;
  private boolean redirectedAhead;

  Script(Call call, Command command, int slot, Rights rights) {
    this.call = call;
    this.slot = slot;
    this.rights = rights;
    long count = command.count() > KEY_COUNT ? command.number(KEY_COUNT) : 0;
    int given = count < 0 || count >= command.count() - KEY_COUNT ? 0 : (int) count;
    keys = IntStream.rangeClosed(1, given).mapToObj(key -> command.text(KEY_COUNT + key)).toList();
  }

  /** The SDK's own script makes up no error, and so needs no probes. */
  static boolean isGuard(Command script) {
    return script.is(0, "evalsha") && script.is(1, Guard.DIGEST);
  }

  @Override
  public boolean mayWrite() {
    return call.mayWrite();
  }

  @Override
  public long start() {
    return call.start();
  }

  @Override
  public boolean mayBeRedirected() {
    return !keys.isEmpty();
  }

  @Override
  public void sendOn(Leg leg, Consumer<Reply> taker) {
    run(new Way(leg, null), taker);
  }

  @Override
  public void onRedirected(Runnable done) {
    Way way = claimedOn;
    claimedOn = null;
    if (way == null) { // it was only a probe
      done.run();
      return;
    }
    way.send(
        withoutBody(),
        after -> {
          doubt = isRedirection(after, way) ? null : doubt;
          done.run();
        });
  }

  @Override
  public void sendAgainOn(Leg leg, @Nullable Call asking, Consumer<Reply> taker) {
    if (doubt == null) {
      runIfServed(new Way(leg, asking), taker);
    } else {
      taker.accept(doubt);
    }
  }

  @Override
  public Reply unsettled() {
    return doubt == null ? Errors.UNSETTLED : doubt;
  }

  /** Lets a probe do the waiting for a move, as the end of that would leave a script in doubt. */
  private void runIfServed(Way way, Consumer<Reply> taker) {
    way.send(
        withoutBody(),
        reply -> {
          if (isRedirection(reply, way)) {
            taker.accept(reply);
          } else {
            run(way, taker);
          }
        });
  }

  private void run(Way way, Consumer<Reply> taker) {
    if (!mayBeRedirected()) {
      way.send(call, taker);
      return;
    }
    if (mayWrite()) {
      probeAhead(way);
    }
    way.send(call, reply -> taker.accept(judge(reply, way)));
  }

  /** EXISTS is preferred, as the origin counts an EVALSHA or FCALL without a body as an error. */
  private void probeAhead(Way way) {
    boolean sure = rights.allowed;
    if (!rights.denied) {
      way.send(
          probe("EXISTS"),
          reply -> {
            redirectedAhead = isRedirection(reply, way);
            rights.learnFrom(reply);
          });
    }
    if (!sure) {
      way.send(withoutBody(), reply -> redirectedAhead = isRedirection(reply, way));
    }
  }

  private Reply judge(Reply reply, Way way) {
    if (!isRedirection(reply, way)) {
      return reply;
    }
    if (mayWrite() && !redirectedAhead) {
      return inDoubt(reply);
    }
    claimedOn = way;
    doubt = inDoubt(reply); // until the probe after it is back
    return reply;
  }

  private boolean isRedirection(Reply reply, Way way) {
    return reply.isError() && way.leg.redirectionIn(reply, slot) != null;
  }

  /** Returns the script's own command, which its user may send, with nothing to run. */
  private Call withoutBody() {
    return probe(call.spec().name(), "", Integer.toString(keys.size()));
  }

  private Call probe(String... beforeKeys) {
    List<String> words = new ArrayList<>(List.of(beforeKeys));
    words.addAll(keys);
    return Call.of(CommandTable.PROBE, start(), words);
  }

  private static Reply inDoubt(Reply reply) {
    return Reply.error(
        "ERR Heatsink cannot tell a script's own error from a redirection (%s); the command may or may not have run"
            .formatted(reply.text()));
  }
}
