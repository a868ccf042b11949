package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.rules.Warden;

/** Errors that the node gives in a cluster's place, in Redis's words where it has any. */
final class Errors {
  private static final Reply CROSS_SLOT =
      Reply.error("CROSSSLOT Keys in request don't hash to the same slot");
  static final Reply NO_CLUSTER = Reply.error("ERR This instance has cluster support disabled");
  static final Reply UNSETTLED =
      Reply.error("TRYAGAIN Heatsink: the slot is moving between primaries; nothing was run");

  private Errors() {}

  /** Returns whether an error is the node's, and so says nothing of the origin's will. */
  static boolean isOwn(Reply reply) {
    return reply.isError("ERR Heatsink") || reply.isError("TRYAGAIN Heatsink");
  }

  /** Returns the error for what must be atomic, and has keys in these two slots. */
  static Reply apart(int slot, int other, Warden warden) {
    int realm = KeySlots.realmOf(slot);
    int otherRealm = KeySlots.realmOf(other);
    return realm == otherRealm
        ? CROSS_SLOT
        : Reply.error(
            "CROSSSLOT Heatsink keeps these keys in different origins, '%s' and '%s'; nothing was run"
                .formatted(warden.nameOf(realm), warden.nameOf(otherRealm)));
  }

  static Reply arity(Spec spec) {
    return Reply.error("ERR wrong number of arguments for '" + spec.name() + "' command");
  }

  static Reply unsupported(String what) {
    return Reply.error(
        "ERR Heatsink does not support "
            + what
            + " when the origin is a cluster, or one of several");
  }
}
