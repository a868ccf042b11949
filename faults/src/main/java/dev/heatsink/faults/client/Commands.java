package dev.heatsink.faults.client;

import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Cell;
import java.util.List;

/** The Redis commands for cells, and the numbers in their replies in either protocol. */
public final class Commands {
  private Commands() {}

  public static List<String> read(Cell cell) {
    return switch (cell.kind()) {
      case HASH -> List.of("HGET", cell.key(), cell.field());
      case BOARD -> List.of("ZSCORE", cell.key(), cell.field());
      case REGISTER, STALE, COUNTER, SUM -> List.of("GET", cell.key());
    };
  }

  /** Sets a register, or adds to any other cell. */
  public static List<String> write(Cell cell, long argument) {
    String number = Long.toString(argument);
    return switch (cell.kind()) {
      case REGISTER, STALE -> List.of("SET", cell.key(), number);
      case COUNTER, SUM -> List.of("INCRBY", cell.key(), number);
      case HASH -> List.of("HINCRBY", cell.key(), cell.field(), number);
      case BOARD -> List.of("ZINCRBY", cell.key(), number, cell.field());
    };
  }

  static List<String> of(Call call) {
    return call.verb() == Call.Verb.READ ? read(call.cell()) : write(call.cell(), call.argument());
  }

  /** Returns a read's value or a score, or throws {@link NumberFormatException}. */
  public static long value(Cell cell, String reply) {
    if (reply.equals("$-1\r\n") || reply.equals("_\r\n")) {
      return cell.kind().absent();
    }
    if (reply.startsWith(",")) {
      return Long.parseLong(reply.substring(1).strip());
    }
    if (!reply.startsWith("$")) {
      throw new NumberFormatException("no value of " + cell + ": " + reply);
    }
    return Long.parseLong(reply.substring(reply.indexOf('\n') + 1).strip());
  }
}
