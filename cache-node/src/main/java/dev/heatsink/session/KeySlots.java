package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Origins;
import dev.heatsink.rules.Warden;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The slots of the request at hand. They are numbered through all the node's origins, or
 * <em>realms</em>: a cluster has its 16,384, and all keys of a lone server share one.
 */
final class KeySlots implements ObjIntConsumer<Command> {
  /** The slot of a command without keys. */
  static final int NONE = -1;

  private final List<Origins> realms;
  private final Warden warden;
  private final Login login;
  private boolean governed;
  private int first;
  private int other;
  private int keys;
  private boolean migrating;

  KeySlots(Sessions shared, Login login) {
    realms = shared.realms();
    warden = shared.warden();
    this.login = login;
  }

  static int realmOf(int slot) {
    return slot == NONE ? 0 : slot / HashSlot.COUNT;
  }

  /** Returns the number that its own origin has for a slot. */
  static int withinRealm(int slot) {
    return slot == NONE ? NONE : slot % HashSlot.COUNT;
  }

  void read(Command command, Spec spec) {
    governed = realms.size() > 1 && Customs.governs(spec, login);
    first = NONE;
    other = NONE;
    keys = 0;
    migrating = false;
    spec.forEachKey(command, this);
  }

  /** Returns the slot of one of its keys. */
  int of(Command command, int key) {
    int realm =
        governed ? Math.max(0, warden.indexOf(warden.map().find(command, key).origin())) : 0;
    boolean inCluster = realms.get(realm).layout().isCluster();
    return realm * HashSlot.COUNT + (inCluster ? HashSlot.of(command, key) : 0);
  }

  int first() {
    return first;
  }

  /** Returns a slot besides the first, in another realm if there is one; or {@link #NONE}. */
  int other() {
    return other;
  }

  boolean areSeveral() {
    return other != NONE;
  }

  boolean areInSeveralRealms() {
    return other != NONE && realmOf(other) != realmOf(first);
  }

  /** Returns whether the request may well find its keys divided between two primaries. */
  boolean mayBeDivided() {
    return migrating && keys > 1;
  }

  @Override
  public void accept(Command command, int key) {
    if (command.length(key) == 0 && command.is(0, "migrate")) {
      return; // it stands in for the keys that follow KEYS
    }
    int slot = of(command, key);
    first = keys++ == 0 ? slot : first;
    other = slot != first && !areInSeveralRealms() ? slot : other;
    migrating |= realms.get(realmOf(slot)).isMigrating(withinRealm(slot));
  }
}
