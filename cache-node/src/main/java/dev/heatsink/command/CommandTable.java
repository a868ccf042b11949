package dev.heatsink.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a command's spec by its name, without allocating. It starts from the catalogue and learns
 * the keys of all other commands, modules' too, from the origin. All loops share it: learning
 * replaces the whole table at once.
 */
public final class CommandTable {
  /**
   * For a command that the node sends only to see whether it is redirected. It counts for no key,
   * and waits for whatever a write waits for, so that the write behind it follows at once.
   */
  public static final Spec PROBE = Catalogue.listed("probe", Route.WRITE);

  private static final Spec UNKNOWN = Catalogue.unlisted("unknown");
  private static final int TAG_LETTERS = 7;
  private static final int ARITY = 1;
  private static final int FLAGS = 2;
  private static final int KEY_SPECIFICATIONS = 8;
  private static final int SUBCOMMANDS = 9;

  private record Slot(long tag, Spec spec) {}

  private final Map<String, Spec> catalogue = Catalogue.specs();
  private volatile @Nullable Slot[] slots = index(catalogue.values());
  private volatile boolean learned;

  public Spec find(Command command) {
    byte[] data = command.data();
    int from = command.from(0);
    int length = command.length(0);
    long tag = tagOf(data, from, length);
    @Nullable Slot[] table = slots;
    for (int index = hash(tag); ; index++) {
      Slot slot = table[index & (table.length - 1)];
      if (slot == null) {
        return UNKNOWN;
      }
      if (slot.tag == tag && (length <= TAG_LETTERS || command.is(0, slot.spec.name()))) {
        return slot.spec.formOf(command);
      }
    }
  }

  /** Returns the spec of a command that the node sends by itself. */
  public Spec listed(String name) {
    return catalogue.getOrDefault(name, UNKNOWN);
  }

  /** Asks for the origin's commands on a RESP3 link, unless another link has been told already. */
  public void learnFrom(Link link) {
    if (!learned) {
      link.send(Resp.command("COMMAND"), (_, reply) -> learn(reply));
    }
  }

  /** Has the next link asked again: the origin may come back upgraded, or with other modules. */
  public void doubt() {
    learned = false;
  }

  void learn(Reply commands) {
    if (commands.isError()) {
      return;
    }
    Map<String, Spec> specs = new HashMap<>(catalogue);
    for (Reply command : commands.elements()) {
      List<Reply> facts = command.elements();
      if (facts.size() > SUBCOMMANDS) {
        String name = facts.getFirst().text().toLowerCase(Locale.ROOT);
        Spec spec = describe(specs.computeIfAbsent(name, Catalogue::unlisted), facts);
        specs.put(name, spec.withForms(subcommandsWithKeys(spec, facts.get(SUBCOMMANDS))));
      }
    }
    slots = index(specs.values());
    learned = true;
  }

  private static Spec describe(Spec spec, List<Reply> facts) {
    boolean writes =
        facts.get(FLAGS).elements().stream().anyMatch(flag -> flag.text().equals("write"));
    List<KeyRange> keys =
        facts.get(KEY_SPECIFICATIONS).elements().stream()
            .flatMap(specification -> KeyRange.parse(specification).stream())
            .toList();
    return spec.learn(writes, keys, (int) facts.get(ARITY).integer());
  }

  private static List<Spec.Form> subcommandsWithKeys(Spec parent, Reply subcommands) {
    List<Spec.Form> forms = new ArrayList<>();
    for (Reply subcommand : subcommands.elements()) {
      List<Reply> facts = subcommand.elements();
      if (!facts.get(KEY_SPECIFICATIONS).elements().isEmpty()) {
        String name = facts.getFirst().text().toLowerCase(Locale.ROOT);
        Spec spec = describe(Catalogue.listed(name, parent.route()), facts);
        forms.add(new Spec.Form(1, name.substring(name.indexOf('|') + 1), spec));
      }
    }
    return forms;
  }

  private static @Nullable Slot[] index(Collection<Spec> specs) {
    @Nullable Slot[] table = new Slot[Integer.highestOneBit(specs.size()) * 16];
    for (Spec spec : specs) {
      byte[] name = spec.name().getBytes(ISO_8859_1);
      long tag = tagOf(name, 0, name.length);
      int index = hash(tag);
      while (table[index & (table.length - 1)] != null) {
        index++;
      }
      table[index & (table.length - 1)] = new Slot(tag, spec);
    }
    return table;
  }

  /** Packs a name's length and first letters, in lower case. That is all of a short name. */
  private static long tagOf(byte[] data, int from, int length) {
    long tag = Math.min(length, 0x7f);
    for (int i = 0; i < Math.min(length, TAG_LETTERS); i++) {
      int letter = data[from + i] & 0xff;
      tag = (tag << 8) | (letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
    }
    return tag;
  }

  private static int hash(long tag) {
    return (int) ((tag * 0x9e3779b97f4a7c15L) >>> 40);
  }
}
