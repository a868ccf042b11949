package dev.heatsink.session;

import dev.heatsink.command.CommandTable;
import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.rules.Warden;
import java.util.function.BiPredicate;

/** Shows a client's unanswered requests to the {@link Warden}, by reading them again. */
final class InFlight implements Warden.Ward {
  private final Session session;
  private final Inbox inbox;
  private final CommandTable commands;
  private long mark;

  InFlight(Session session, Inbox inbox, CommandTable commands) {
    this.session = session;
    this.inbox = inbox;
    this.commands = commands;
  }

  @Override
  public void markRequests() {
    mark = session.submittedUntil();
  }

  @Override
  public boolean carriesMovingKeys() {
    return anyMarked(session.customs()::concernsMove);
  }

  @Override
  public boolean isBlocked() {
    return anyMarked((command, spec) ->
        spec.route() == Route.BLOCKING
            && !spec.name().matches("keys|flush.*")
            && session.customs().concernsMove(command, spec));
  }

  @Override
  public void cutOff() {
    if (session.answeredUntil() < session.submittedUntil()) {
      session.close();
    }
  }

  @Override
  public void resume() {
    session.resume();
  }

  private boolean anyMarked(BiPredicate<Command, Spec> test) {
    long end = Math.min(mark, session.submittedUntil());
    long start = session.answeredUntil();
    CommandParser parser = start < end ? new CommandParser() : null;
    while (parser != null && start < end) {
      start += parser.parse(inbox, start);
      Command command = parser.command();
      if (command.count() > 0 && test.test(command, commands.find(command))) {
        return true;
      }
    }
    return false;
  }
}
