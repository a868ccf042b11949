package dev.heatsink.command;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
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
  private static final Spec UNKNOWN = Catalogue.unlisted("unknown");
  private static final int LONGEST_NAME = 64;
  private static final int FLAGS = 2;
  private static final int KEY_SPECIFICATIONS = 8;

  private final Map<String, Spec> catalogue = Catalogue.specs();
  private volatile @Nullable Spec[] slots = index(catalogue.values());
  private volatile boolean learned;

  public Spec find(Command command) {
    byte[] data = command.data();
    int from = command.from(0);
    int to = from + Math.min(command.length(0), LONGEST_NAME);
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = mix(hash, data[i]);
    }
    @Nullable Spec[] table = slots;
    for (int slot = hash; ; slot++) {
      Spec spec = table[slot & (table.length - 1)];
      if (spec == null) {
        return UNKNOWN;
      }
      if (command.is(0, spec.name())) {
        return spec.formOf(command);
      }
    }
  }

  /** Asks for the origin's commands on a RESP3 link, unless another link has been told already. */
  public void learnFrom(Link link) {
    if (!learned) {
      link.send(Resp.command("COMMAND"), (position, reply) -> learn(reply));
    }
  }

  void learn(Reply commands) {
    if (commands.isError()) {
      return;
    }
    Map<String, Spec> specs = new HashMap<>(catalogue);
    for (Reply command : commands.elements()) {
      List<Reply> facts = command.elements();
      if (facts.size() > KEY_SPECIFICATIONS) {
        String name = facts.get(0).text().toLowerCase(Locale.ROOT);
        boolean writes =
            facts.get(FLAGS).elements().stream().anyMatch(flag -> flag.text().equals("write"));
        List<KeyRange> keys =
            facts.get(KEY_SPECIFICATIONS).elements().stream()
                .flatMap(specification -> KeyRange.parse(specification).stream())
                .toList();
        specs.put(name, specs.computeIfAbsent(name, Catalogue::unlisted).learn(writes, keys));
      }
    }
    slots = index(specs.values());
    learned = true;
  }

  private static @Nullable Spec[] index(Collection<Spec> specs) {
    @Nullable Spec[] table = new Spec[Integer.highestOneBit(specs.size()) * 16];
    for (Spec spec : specs) {
      int slot = spec.name().chars().limit(LONGEST_NAME).reduce(0, CommandTable::mix);
      while (table[slot & (table.length - 1)] != null) {
        slot++;
      }
      table[slot & (table.length - 1)] = spec;
    }
    return table;
  }

  private static int mix(int hash, int letter) {
    return 31 * hash + (letter | 0x20);
  }
}
