package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.ProtocolException;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.limit.Admission;
import dev.heatsink.server.Connection;
import dev.heatsink.server.ConnectionHandler;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * One client connection. It reads the client's commands in order and offers each, through the
 * {@link Gate}, to its {@link Dispatcher}; one that has to wait stays in the inbox, and is read
 * again on {@link #resume}. The connection's loop owns it.
 */
final class Session implements ConnectionHandler, Client, Admission.Applicant {
  /** Of one command. Redis allows less still before a password. */
  private static final int MOST_UNADMITTED_BYTES = 1 << 20;

  private final Sessions shared;
  private final Loop loop;
  private final Connection connection;
  private final Inbox inbox;
  private final CommandParser parser = new CommandParser();
  private final Login login = new Login();
  private final Sampler sampler;
  private final Flow flow;
  private final Admission admission;
  private final Gate gate;
  private final Salting salting;
  private final InFlight ward;
  private final Customs customs;
  private Dispatcher dispatcher;

  /** The start of the first request that has not been submitted. */
  private long cursor;

  private boolean knocking;
  private boolean submitting;
  private boolean inputEnded;

  Session(Sessions shared, Connection connection) {
    this.shared = shared;
    this.loop = shared.loop();
    this.connection = connection;
    this.inbox = connection.inbox();
    sampler = new Sampler(loop, shared.heat(), connection, login);
    flow = new Flow(connection, shared.memory());
    ward = new InFlight(this, inbox, shared.commands());
    customs = new Customs(shared.warden(), ward, login);
    salting = new Salting(shared, this, login, customs);
    admission = shared.limiter().admission(this);
    gate = new Gate(shared, this, login, salting, admission);
    dispatcher = newDispatcher();
    loop.counters().connections++;
    shared.warden().add(ward);
  }

  /** Finds out whether the client needs a password, and returns false while its requests wait. */
  @SuppressWarnings("FutureReturnValueIgnored")
  boolean knock() {
    knocking = true;
    shared
        .origins()
        .home()
        .admitsAnonymous()
        .thenAccept(admitted -> {
          knocking = false;
          if (admitted) {
            login.admit();
          }
          resume();
        });
    return !knocking;
  }

  @Override
  public void onInput() {
    loop.tick();
    sampler.onArrival();
    dispatcher.onArrival();
    String problem = flow.inputProblem();
    if (problem.isEmpty()) {
      resume();
    } else if (inFlight() == 0 && !connection.isBackedUp()) {
      connection.logClosing(problem); // a client that is still sending may never see the error
      refuse("ERR Heatsink: " + problem);
    } else {
      connection.abort(problem);
    }
  }

  @Override
  public void onInputEnded() {
    inputEnded = true;
    onInput();
  }

  @Override
  public void onDrained() {
    loop.tick();
    resume();
  }

  @Override
  public boolean isIdle() {
    return inFlight() == 0 && inbox.size() == 0 && !dispatcher.isInTransaction();
  }

  @Override
  public void onClosed() {
    loop.counters().connections--;
    shared.warden().remove(ward);
    sampler.onClosed();
    admission.close();
    parser.reset(); // a stalled link may refer to this session for a long time yet
    dispatcher.abandon();
  }

  @Override
  public void resume() {
    if (submitting || !connection.isOpen()) {
      return;
    }
    submitting = true;
    try {
      dispatcher.advance();
      salting.advance();
      boolean needsInput = !knocking && followOrigin() && submitRequests();
      submitting = false;
      rest(needsInput);
    } catch (RuntimeException | OutOfMemoryError failure) {
      connection.fail(failure); // the caller may be a link, which has other clients to serve
    }
  }

  /** Changes the dispatcher if the origin has changed, and returns false while that has to wait. */
  private boolean followOrigin() {
    if (!dispatcher.fitsOrigin() && inFlight() == 0) {
      if (!dispatcher.isPlain()) {
        close();
      }
      dispatcher.abandon();
      dispatcher = newDispatcher();
      return true;
    }
    return dispatcher.fitsOrigin();
  }

  private Dispatcher newDispatcher() {
    return shared.needsRouter()
        ? new Router(shared, this, login, inbox, customs)
        : new Lanes(shared, shared.origins().home(), this, login);
  }

  private void rest(boolean needsInput) {
    boolean idle = inFlight() == 0;
    if (needsInput && idle && !login.isAdmitted() && inbox.end() - cursor > MOST_UNADMITTED_BYTES) {
      refuse("NOAUTH Authentication required.");
      return;
    }
    inbox.discardBefore(salting.neededFrom(dispatcher.neededFrom(cursor)));
    if (!needsInput || cursor == inbox.end()) { // no limit counts the places of its arguments
      parser.reset();
    }
    connection.flush();
    dispatcher.rest(connection.isBackedUp());
    if (admission.rest(needsInput, connection.isBackedUp())) {
      flow.adjust(needsInput && idle);
    } else {
      connection.setReading(false);
    }
    if (inputEnded && !needsInput) {
      dispatcher.endInputEarly();
    } else if (inputEnded && dispatcher.endInput() && idle) {
      close();
    }
  }

  /** Submits as many requests as can go now, and returns whether that was all of them. */
  private boolean submitRequests() {
    int window = admission.window(flow.window());
    try {
      while (connection.isOpen()) {
        int size = parser.parse(inbox, cursor);
        if (size == CommandParser.INCOMPLETE) {
          return true;
        }
        Command command = parser.command();
        if (command.count() > 0
            && (connection.isBackedUp()
                || !gate.submit(
                    dispatcher, command, shared.commands().find(command), cursor, window))) {
          break;
        }
        cursor += size;
      }
    } catch (ProtocolException malformed) {
      parser.reset();
      if (inFlight() == 0) {
        refuse("ERR " + malformed.getMessage());
      }
    }
    return false;
  }

  Customs customs() {
    return customs;
  }

  /** Returns the start of the first request that has not been submitted. */
  long submittedUntil() {
    return cursor;
  }

  /** Returns a start before which every request has been answered, or never will be. */
  long answeredUntil() {
    return inFlight() == 0 || !connection.isOpen()
        ? cursor
        : salting.neededFrom(dispatcher.neededFrom(cursor));
  }

  Sampler sampler() {
    return sampler;
  }

  private int inFlight() {
    return dispatcher.inFlight() + salting.inFlight();
  }

  private void refuse(String error) {
    out().writeBytes(Resp.error(error));
    close();
  }

  @Override
  public ByteBuf out() {
    return connection.out();
  }

  @Override
  public boolean isFarBehind() {
    return flow.isFarBehind();
  }

  @Override
  public boolean takesPieces() {
    return true;
  }

  @Override
  public void relay(ByteBuf piece, boolean last) {
    connection.relay(piece, last);
  }

  @Override
  public boolean speaksResp3() {
    return login.identity().resp3();
  }

  @Override
  public @Nullable Identity payer() {
    return login.isAdmitted() ? login.identity() : null;
  }

  @Override
  public long received() {
    return inbox.end();
  }

  @Override
  public void answered(long start, Spec spec, int replyBytes) {
    loop.counters().requests++;
    admission.answered(start);
    flow.replied(replyBytes);
    int weight = shared.heat().weigh(replyBytes);
    if (weight > 0 && connection.isOpen() && login.isAdmitted()) {
      sampler.record(start, spec, replyBytes, weight);
    }
  }

  @Override
  public void hold(long bytes) {
    flow.hold(bytes);
  }

  @Override
  public void rewindTo(long start) {
    cursor = start;
    parser.reset();
  }

  @Override
  public void close() {
    connection.close();
    dispatcher.abandon();
  }
}
