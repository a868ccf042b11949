package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.rules.KeyMap;
import dev.heatsink.rules.Move;
import dev.heatsink.rules.Warden;
import dev.heatsink.rules.Warden.Verdict;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds one client's requests to the rules. A request goes out, and its reply comes back, only
 * under a lease on the origins that have its keys, and not while those keys are fenced.
 */
final class Customs {
  private static final Set<String> ON_ALL_KEYS =
      Set.of("scan", "keys", "dbsize", "randomkey", "flushdb", "flushall", "swapdb");
  private static final Set<String> ON_CHANNELS = Set.of("spublish", "ssubscribe", "sunsubscribe");
  private static final Reply STILL_FENCED =
      Reply.error("TRYAGAIN Heatsink: the key is moving to another origin; nothing was run");
  private static final Reply ACROSS_DATABASES =
      Reply.error(
          "ERR Heatsink keeps only database 0 in other origins, and no key can pass between");
  private static final Reply KEYS_UNKNOWN =
      Reply.error("ERR Heatsink cannot tell this command's keys: its own user must have COMMAND");

  private final Warden warden;
  private final Warden.Ward ward;
  private final Login login;
  private final ObjIntConsumer<Command> noteKey = this::noteKey;

  // Of the request at hand.
  private long origins;
  private boolean moving;
  private boolean abroad;
  private @Nullable String unknownOrigin;
  private Reply refusal = STILL_FENCED;

  // An open transaction's keys lie between these two. It goes by requests, and errs towards care.
  private @Nullable String lowest;
  private String highest = "";
  private boolean queueing;

  Customs(Warden warden, Warden.Ward ward, Login login) {
    this.warden = warden;
    this.ward = ward;
    this.login = login;
  }

  /** Returns whether the rules apply to what a command names. */
  static boolean governs(Spec spec, Login login) {
    return login.identity().database() == 0 && !ON_CHANNELS.contains(spec.name());
  }

  /** Judges a request. After {@code WAIT} the client is resumed when it is worth asking again. */
  Verdict judge(Command command, Spec spec) {
    inspect(command, spec);
    if (abroad && crossesDatabases(command, spec)) {
      return refuse(ACROSS_DATABASES);
    }
    if (!governs(spec, login) && !spec.name().equals("flushall")) {
      origins = 0;
      return Verdict.GO;
    }
    if (unknownOrigin != null) {
      return refuse(
          Reply.error(
              "ERR Heatsink keeps this key in origin '%s', which is not in this node's settings"
                  .formatted(unknownOrigin)));
    }
    if (origins == 0 && !warden.map().isAllAtHome() && mayHideKeys(spec)) {
      return refuse(KEYS_UNKNOWN);
    }
    Verdict verdict = warden.judge(origins);
    if (verdict == Verdict.REFUSE) {
      return refuse(LinkException.unreachable(warden.objection(origins)).reply());
    }
    if (verdict == Verdict.GO && moving) {
      verdict = warden.judgeMoving();
      refusal = STILL_FENCED;
    }
    return noted(verdict);
  }

  /** Returns the reply to a request that has just been refused. */
  Reply refusal() {
    return refusal;
  }

  /** Returns the origins that the request just judged needs, as {@link Warden#judge} takes them. */
  long origins() {
    return warden.isCarefree() ? 0 : origins;
  }

  /** Returns whether the request just judged has a key that is not, or not for long, at home. */
  boolean isAbroad() {
    return abroad && !warden.isCarefree();
  }

  /** Returns what a client is told in place of a reply, or null while the reply has to wait. */
  @Nullable Reply clear(Reply reply, long from) {
    Verdict verdict = from == 0 || Errors.isOwn(reply) ? Verdict.GO : noted(warden.judge(from));
    return switch (verdict) {
      case GO -> reply;
      case WAIT -> null;
      case REFUSE -> LinkException.lost(warden.objection(from)).reply();
    };
  }

  /** Returns whether a request that is in flight may concern a key that is moving. */
  boolean concernsMove(Command command, Spec spec) {
    inspect(command, spec);
    return moving || spec.name().equals("exec");
  }

  /** Follows a request that has been taken. */
  void follow(Command command, Spec spec) {
    String name = spec.name();
    if (name.equals("exec")
        || name.equals("discard")
        || name.equals("reset")
        || (name.equals("unwatch") && !queueing)) {
      queueing = false;
      lowest = null;
      highest = "";
    } else if (queueing || spec.route() == Route.TRANSACTION) {
      queueing |= name.equals("multi");
      spec.forEachKey(command, (_, key) -> widen(command.text(key)));
    }
  }

  private void widen(String key) {
    lowest = lowest == null || key.compareTo(lowest) < 0 ? key : lowest;
    highest = key.compareTo(highest) > 0 ? key : highest;
  }

  private void inspect(Command command, Spec spec) {
    origins = 0;
    moving = false;
    abroad = false;
    unknownOrigin = null;
    spec.forEachKey(command, noteKey);
    if (origins != 0 || spec.isShared()) {
      return;
    }
    KeyMap map = warden.map();
    Move move = map.rules().underWay();
    if (ON_ALL_KEYS.contains(spec.name())) {
      map.origins().forEach(this::noteOrigin);
      moving = move != null;
      abroad = !map.isAllAtHome();
    } else if (spec.name().equals("exec") && lowest != null) {
      note(map.find(lowest));
      note(map.find(highest));
      moving |= move != null && move.keys().meets(lowest, highest);
    }
  }

  private void noteKey(Command command, int key) {
    note(warden.map().find(command, key));
  }

  private void note(KeyMap.Place place) {
    noteOrigin(place.origin());
    abroad |= !place.isAtHome();
    moving |= place.isMoving();
  }

  private void noteOrigin(String name) {
    int index = warden.indexOf(name);
    if (index < 0) {
      unknownOrigin = name;
    } else {
      origins |= 1L << index;
    }
  }

  private Verdict refuse(Reply error) {
    refusal = error;
    return Verdict.REFUSE;
  }

  private Verdict noted(Verdict verdict) {
    if (verdict == Verdict.WAIT) {
      warden.resumeLater(ward);
    }
    return verdict;
  }

  private static boolean crossesDatabases(Command command, Spec spec) {
    return switch (spec.name()) {
      case "move", "swapdb" -> true;
      case "copy" -> command.is(3, "db") || command.is(4, "db");
      default -> false;
    };
  }

  private static boolean mayHideKeys(Spec spec) {
    Route route = spec.route();
    return !spec.isDescribed()
        && (route == Route.READ_ANY || route == Route.WRITE_ANY || route == Route.BLOCKING);
  }
}
