package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Origins;
import java.util.function.ObjIntConsumer;

/** The slots of the request at hand. */
final class KeySlots implements ObjIntConsumer<Command> {
  /** The slot of a command without keys. */
  static final int NONE = -1;

  private final Origins origins;
  private int first;
  private int keys;
  private boolean several;
  private boolean migrating;

  KeySlots(Origins origins) {
    this.origins = origins;
  }

  void read(Command command, Spec spec) {
    first = NONE;
    keys = 0;
    several = false;
    migrating = false;
    spec.forEachKey(command, this);
  }

  int first() {
    return first;
  }

  boolean areSeveral() {
    return several;
  }

  /** Returns whether the request may well find its keys divided between two primaries. */
  boolean mayBeDivided() {
    return migrating && keys > 1;
  }

  @Override
  public void accept(Command command, int key) {
    int slot = HashSlot.of(command, key);
    first = keys++ == 0 ? slot : first;
    several |= slot != first;
    migrating |= origins.isMigrating(slot);
  }
}
