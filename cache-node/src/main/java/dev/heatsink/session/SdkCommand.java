package dev.heatsink.session;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.tier.RingBoard;

/**
 * Answers {@code HEATSINK ID}, {@code HEATSINK HELLO format [ADDS]} and {@code HEATSINK RING [known
 * version]}. Only the first needs no login: the SDK asks it before it sends a password.
 */
final class SdkCommand {
  static final String NAME = "heatsink";
  static final Reply OUT_OF_PLACE =
      Reply.error("ERR HEATSINK is not allowed in a transaction or a subscription");

  private static final String FORMAT = "1";
  private static final Reply NOT_ADMITTED = Reply.error("NOAUTH Authentication required.");
  private static final Reply OTHER_FORMAT =
      Reply.error("NOPROTO this node speaks format " + FORMAT + " with the SDK");
  private static final Reply USAGE =
      Reply.error("ERR syntax error: HEATSINK ID, HELLO format [ADDS], or RING [version]");

  private SdkCommand() {}

  static Reply answer(Command command, Login login, RingBoard board, Sampler sampler) {
    int count = command.count();
    if (count == 2 && command.is(1, "id")) {
      return board.run();
    }
    if (!login.isAdmitted()) {
      return NOT_ADMITTED;
    }
    if (count >= 3 && command.is(1, "hello")) {
      return hello(command, login, board);
    }
    if (count == 2 && command.is(1, "ring")) {
      return board.ring(-1);
    }
    if (count == 3 && command.is(1, "ring")) {
      long known = Resp.parseLong(command.data(), command.from(2), command.to(2));
      if (known == Resp.NOT_A_NUMBER) {
        return USAGE;
      }
      if (login.isSdk()) {
        sampler.noteDirectoryVersion(known);
      }
      return board.ring(known);
    }
    return USAGE;
  }

  private static Reply hello(Command command, Login login, RingBoard board) {
    if (!command.is(2, FORMAT)) { // first, since another format may have other arguments
      return OTHER_FORMAT;
    }
    boolean adds = command.count() == 4 && command.is(3, "adds");
    if (command.count() > 3 && !adds) {
      return USAGE;
    }
    Reply run = board.run();
    if (!run.isError()) {
      login.markSdk(adds);
    }
    return run;
  }
}
