package dev.heatsink.command;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a run of keys lies among a command's arguments: one of Redis's key specifications.
 *
 * @param keyword if present, the run begins after this word, which is sought from {@code index}
 * @param index where the run or the search begins; negative counts from the end
 * @param countAt how far into the run the number of keys stands, or -1 if it does not
 * @param first how far into the run the first key stands
 * @param last how far the last key is from the first; negative counts from the command's end
 * @param share if above 1, only this fraction of the remaining arguments are keys
 */
record KeyRange(
    @Nullable String keyword, int index, int countAt, int first, int last, int step, int share) {
  static final KeyRange FIRST = fromFirst(0, 1);
  static final KeyRange ALL = fromFirst(-1, 1);
  static final KeyRange EVERY_OTHER = fromFirst(-1, 2);
  static final KeyRange STORED = new KeyRange("store", -2, -1, 0, 0, 1, 0);

  private static KeyRange fromFirst(int last, int step) {
    return new KeyRange(null, 1, -1, 0, last, step, 0);
  }

  /** Reads one key specification of a RESP3 COMMAND reply. Some say only "unknown". */
  static Optional<KeyRange> parse(Reply specification) {
    Reply begin = specification.field("begin_search").field("spec");
    Reply find = specification.field("find_keys").field("spec");
    String keyword = begin.field("keyword").text().toLowerCase(Locale.ROOT);
    int index = number(begin, keyword.isEmpty() ? "index" : "startfrom", 0);
    int step = number(find, "keystep", 0);
    if (index == 0 || step <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        new KeyRange(
            keyword.isEmpty() ? null : keyword,
            index,
            number(find, "keynumidx", -1),
            number(find, "firstkey", 0),
            number(find, "lastkey", 0),
            step,
            number(find, "limit", 0)));
  }

  /** Gives the position of each key that the command has, however wrong its arguments are. */
  void forEach(Command command, ObjIntConsumer<Command> action) {
    int count = command.count();
    int begin = keyword == null ? index : after(keyword, command);
    if (begin <= 0 || begin + Math.max(0, countAt) >= count) {
      return;
    }
    long end;
    if (countAt >= 0) {
      long keys = Math.clamp(command.number(begin + countAt), 0, count);
      end = begin + first + (keys - 1) * step;
    } else if (last >= 0) {
      end = (long) begin + last;
    } else {
      end = (long) begin + (count - begin) / Math.max(1, share) + last;
    }
    for (int key = begin + first; key <= end && key < count; key += step) {
      action.accept(command, key);
    }
  }

  private int after(String word, Command command) {
    int direction = Integer.signum(index);
    int from = index > 0 ? index : command.count() + index;
    for (int at = from; at > 0 && at < command.count(); at += direction) {
      if (command.is(at, word)) {
        return at + 1;
      }
    }
    return 0;
  }

  private static int number(Reply map, String name, int otherwise) {
    Reply value = map.field(name);
    return value.type() == ':' ? (int) value.integer() : otherwise;
  }
}
