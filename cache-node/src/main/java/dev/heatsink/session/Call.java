package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A command that can be sent later, and again.
 *
 * @param start where the request that it serves lies in the client's inbox
 * @param frame its bytes, unless they are the request's own
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or changed
record Call(Spec spec, long start, byte @Nullable [] frame) implements Errand {
  static Call of(Spec spec, long start) {
    return new Call(spec, start, null);
  }

  /** Returns a command of one word that the node adds. */
  static Call of(Sessions shared, long start, String name) {
    return of(shared.commands().listed(name), start, List.of(name));
  }

  static Call of(Spec spec, long start, List<String> words) {
    return new Call(spec, start, Resp.command(words));
  }

  @Override
  public boolean mayWrite() {
    return spec.mayWrite();
  }

  @Override
  public void sendOn(Leg leg, Consumer<Reply> taker) {
    leg.send(this, taker);
  }

  Command parse(CommandParser parser, Inbox inbox) {
    if (frame == null) {
      parser.parse(inbox, start);
    } else {
      parser.parse(frame, 0, frame.length);
    }
    return parser.command();
  }
}
