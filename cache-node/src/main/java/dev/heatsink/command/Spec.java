package dev.heatsink.command;

import dev.heatsink.core.combine.Merge;
import dev.heatsink.core.copy.ReadKind;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Shape;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the node knows of one command. It is immutable. */
public final class Spec {
  /** Another spec, which holds when the command has more arguments or a certain subcommand. */
  record Form(int aboveCount, @Nullable String subcommand, Spec spec) {}

  private static final Set<String> SCRIPTS =
      Set.of("eval", "evalsha", "fcall", "eval_ro", "evalsha_ro", "fcall_ro");

  private final ReadKind kind;
  private final Route route;
  private final @Nullable Merge merge;
  private final boolean writes;
  private final List<KeyRange> keys;
  private final List<Form> forms;

  /** As Redis gives it: the number of words, or minus the least number; 0 if unknown. */
  private final int arity;

  // Worked out once, since every request asks.
  private final boolean shared;
  private final boolean mayWrite;
  private final boolean hasForms;
  private final boolean hasOneKey;

  Spec(
      ReadKind kind,
      Route route,
      @Nullable Merge merge,
      boolean writes,
      List<KeyRange> keys,
      List<Form> forms,
      int arity) {
    this.arity = arity;
    this.kind = kind;
    this.route = route;
    this.merge = merge;
    this.writes = writes;
    this.keys = keys;
    this.forms = forms;
    shared = route.isShared();
    mayWrite = writes || !(shared || route == Route.LOGIN || route == Route.WAIT);
    hasForms = !forms.isEmpty();
    hasOneKey = keys.equals(List.of(KeyRange.FIRST));
  }

  /** Returns the name in lower case. */
  public String name() {
    return kind.name();
  }

  public Route route() {
    return route;
  }

  public Shape shape() {
    return kind.shape();
  }

  /** Returns what copies of its replies are filed under. */
  public ReadKind kind() {
    return kind;
  }

  public @Nullable Merge merge() {
    return merge;
  }

  public boolean writes() {
    return writes;
  }

  /** Returns whether it might write, for all that the node knows. */
  public boolean mayWrite() {
    return mayWrite;
  }

  /** Returns whether it runs a script or a function. */
  public boolean isScript() {
    return SCRIPTS.contains(name());
  }

  /** Returns whether it can travel on a link that clients share. */
  public boolean isShared() {
    return shared;
  }

  /** Gives the position of each key in the command. */
  public void forEachKey(Command command, ObjIntConsumer<Command> action) {
    if (!hasOneKey) {
      forEachInRanges(command, action);
    } else if (command.count() > 1) {
      action.accept(command, 1);
    }
  }

  /** Returns whether the origin has listed the command as one of its own. */
  public boolean isDescribed() {
    return arity != 0;
  }

  /** Returns false if the origin is sure to refuse the command for its number of words. */
  public boolean fitsArity(Command command) {
    return arity > 0 ? command.count() == arity : command.count() >= -arity;
  }

  private void forEachInRanges(Command command, ObjIntConsumer<Command> action) {
    for (int i = 0; i < keys.size(); i++) {
      keys.get(i).forEach(command, action);
    }
  }

  Spec formOf(Command command) {
    for (int i = 0; hasForms && i < forms.size(); i++) {
      Form form = forms.get(i);
      if (command.count() > form.aboveCount
          && (form.subcommand == null || command.is(1, form.subcommand))) {
        return form.spec;
      }
    }
    return this;
  }

  Spec withForms(List<Form> moreForms) {
    List<Form> all = Stream.concat(forms.stream(), moreForms.stream()).toList();
    return new Spec(kind, route, merge, writes, keys, all, arity);
  }

  /** Adds what the origin says of the command, where nothing is known yet. */
  Spec learn(boolean originWrites, List<KeyRange> originKeys, int originArity) {
    List<Form> learned =
        forms.stream()
            .map(f ->
                new Form(
                    f.aboveCount,
                    f.subcommand,
                    f.spec.learn(originWrites, originKeys, originArity)))
            .toList();
    return new Spec(
        kind,
        route,
        merge,
        writes || originWrites,
        keys.isEmpty() ? originKeys : keys,
        learned,
        originArity);
  }
}
