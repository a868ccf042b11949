package dev.heatsink.command;

import dev.heatsink.core.resp.Command;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The command table for use without an origin. It adds to the catalogue the keys that a node would
 * learn from COMMAND, for Redis's own commands. Not thread-safe.
 */
public final class OfflineCommands {
  private static final KeyRange FIRST = KeyRange.FIRST;
  private static final KeyRange TWO = run(1, 1);
  private static final KeyRange STREAMS = new KeyRange("streams", 1, -1, 0, -1, 1, 2);

  private record Facts(boolean writes, List<KeyRange> keys) {}

  private final CommandTable table = new CommandTable();
  private final Map<String, Facts> facts = new HashMap<>();
  private final IdentityHashMap<Spec, Spec> completed = new IdentityHashMap<>();

  public OfflineCommands() {
    add(false, "sort_ro geopos georadius_ro georadiusbymember_ro xpending", FIRST);
    add(true, "move georadius georadiusbymember hgetex hgetdel hsetex", FIRST);
    add(true, "xclaim xautoclaim xsetid", FIRST);
    add(false, "lcs", TWO);
    add(true, "rename renamenx copy rpoplpush lmove smove brpoplpush blmove", TWO);
    add(true, "zrangestore geosearchstore", TWO);
    add(false, "watch", KeyRange.ALL);
    add(true, "pfmerge sinterstore sunionstore sdiffstore", KeyRange.ALL);
    add(true, "bitop", run(2, -1));
    add(true, "blpop brpop bzpopmin bzpopmax", run(1, -2));
    add(false, "object xinfo", run(2, 0));
    add(true, "xgroup", run(2, 0));
    add(false, "sintercard zintercard zunion zinter zdiff", counted(1));
    add(true, "lmpop zmpop", counted(1));
    add(true, "blmpop bzmpop eval evalsha fcall", counted(2));
    add(false, "eval_ro evalsha_ro fcall_ro", counted(2));
    add(true, "zinterstore zunionstore zdiffstore", FIRST, counted(2));
    add(false, "xread", STREAMS);
    add(true, "xreadgroup", STREAMS);
  }

  public Spec find(Command command) {
    return completed.computeIfAbsent(table.find(command), this::complete);
  }

  private Spec complete(Spec spec) {
    Facts known = facts.get(spec.name());
    return known == null ? spec : spec.learn(known.writes, known.keys, 0);
  }

  private void add(boolean writes, String names, KeyRange... keys) {
    for (String name : names.split(" ", -1)) {
      facts.put(name, new Facts(writes, List.of(keys)));
    }
  }

  private static KeyRange run(int index, int last) {
    return new KeyRange(null, index, -1, 0, last, 1, 0);
  }

  private static KeyRange counted(int index) {
    return new KeyRange(null, index, 0, 1, 0, 1, 0);
  }
}
