package dev.heatsink.session;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Relay;
import dev.heatsink.core.link.Watcher;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Lease;
import dev.heatsink.origin.Origin;
import dev.heatsink.session.Amendments.Amendment;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A link that one client has to itself, for commands that block or leave state behind. It speaks
 * the client's protocol, so replies pass unchanged. It goes back to the pool once it is idle and
 * clean; a <em>tunnel</em>, which no longer reads replies at all, never does.
 */
final class OwnLane implements Relay, Watcher {
  /** Changing lanes costs a round trip, so a few shareable commands may as well follow here. */
  private static final int MOST_FOLLOWERS = 64;

  /** Running a command of this size may rightly outlast the timeout. */
  private static final int UNTIMED_BYTES = 32 << 20;

  private static final long KEEP_ALIVE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int HELLO_WITH_AUTH_WORDS = 5;
  private static final byte[] DOOMED = Resp.command("GET");

  private record Pending(
      long start, Spec spec, List<String> words, @Nullable Amendment amendment) {}

  private final Sessions shared;
  private final Origin origin;
  private final Client client;
  private final Login login;
  private final Lease lease;
  private final Link link;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Transaction transaction = new Transaction();
  private final Amendments amendments;
  private long charged;
  private int followers;
  private int blocking;
  private boolean exclusive;
  private boolean unannounced;
  private boolean kept;
  private boolean tunnel;
  private boolean outputEnded;
  private boolean amidReply;
  private boolean over;

  OwnLane(Sessions shared, Origin origin, Client client, Login login, Lease lease) {
    this.shared = shared;
    this.origin = origin;
    this.client = client;
    this.login = login;
    this.lease = lease;
    this.link = lease.link();
    amendments = new Amendments(shared, origin, login, link, transaction);
    lease.relabel(login.labels());
    link.onPush(this::pushed);
    link.watch(this);
  }

  /** Returns whether the next command belongs here even if it could share a link. */
  boolean claimsNext() {
    return tunnel
        || transaction.isOpen()
        || (!pending.isEmpty() && (followers < MOST_FOLLOWERS || blocking > 0));
  }

  /**
   * Takes a request, or returns false and resumes the client later.
   *
   * @param hasWritten whether the client may have written on any link before
   */
  boolean submit(Command command, Spec spec, long start, boolean hasWritten) {
    Route route = spec.route();
    boolean alone = route == Route.LOGIN || route == Route.TUNNEL || !login.isAdmitted();
    if (!tunnel) {
      if (exclusive || outputEnded || ((alone || Amendments.concern(spec)) && !link.isIdle())) {
        return false;
      }
      // Queued, a login would take effect somewhere inside EXEC's reply.
      boolean queuedLogin =
          route == Route.LOGIN && transaction.isQueueing() && !spec.name().equals("reset");
      if (route == Route.TUNNEL || queuedLogin) {
        becomeTunnel();
      }
    }
    if (tunnel && link.isBackedUp()) {
      return false;
    }
    unannounced |= route == Route.UNANNOUNCED;
    if (login.isAdmitted()) {
      pauseCopiesAround(spec);
    }
    if (tunnel) {
      if (route == Route.QUIT) {
        link.expectHangUp();
      }
      command.writeTo(link.out());
      client.answered(start, spec, 0);
      return true;
    }
    Amendment amendment = amendments.of(spec, hasWritten, kept);
    send(
        command,
        new Pending(start, spec, route == Route.LOGIN ? command.texts() : List.of(), amendment));
    amendments.sent();
    exclusive = alone || amendment != null;
    return true;
  }

  /** As {@link Dispatcher#refuse}. */
  boolean refuse(Reply error, Spec spec, long start) {
    if (!tunnel) {
      if (transaction.isQueueing()) {
        link.send(DOOMED, NOBODY);
      }
      client.answer(start, spec, error);
    } else if (link.isBackedUp()) {
      return false;
    } else { // only the origin can put a reply in its place: it quotes an unknown command
      link.out().writeBytes(Resp.command(error.text()));
      client.answered(start, spec, 0);
    }
    return true;
  }

  int inFlight() {
    return pending.size();
  }

  long oldestStart() {
    return pending.getFirst().start;
  }

  boolean isTunnel() {
    return tunnel;
  }

  /** Returns whether the link has been given back or lost. */
  boolean isOver() {
    return over;
  }

  /** Stops the link's bytes while its client does not read, so that the origin's limits apply. */
  void setClientBackedUp(boolean backedUp) {
    link.setReading(!backedUp || (!tunnel && link.isIdle()));
    if (tunnel) {
      long unsent = link.unsentBytes(); // they have left the inbox, but are still the client's
      client.hold(unsent - charged);
      charged = unsent;
    }
  }

  /** Keeps the origin's idle timeout from closing the link of a client that is busy elsewhere. */
  void keepAlive() {
    boolean quiet = shared.loop().now() - link.heardAt() > KEEP_ALIVE_NANOS;
    if (quiet && link.isIdle()) {
      link.send(Resp.command("PING"), NOBODY);
    }
  }

  /** Passes on that the client sends no more, if only the origin can tell what is left to do. */
  void endInput() {
    if ((tunnel || blocking > 0) && !outputEnded) {
      outputEnded = true;
      link.endOutput();
    }
  }

  /**
   * As {@link #endInput}, if the requests that wait can go on with another link. Otherwise a client
   * that has left would stay blocked, and take an element that is meant for somebody else.
   */
  void endInputIfBlocked() {
    if (!pending.isEmpty()
        && mayBlock(pending.getFirst().spec)
        && !transaction.isOpen()
        && pending.stream().noneMatch(request -> request.spec.route() == Route.TRANSACTION)) {
      endInput();
    }
  }

  /** Closes the link, which ends whatever the client was blocked on or watching. */
  void abandon() {
    if (!over) {
      over = true;
      link.close("its client left");
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // an amendment fails only with the link
  public void onReply(long position, Reply reply) {
    Pending request = pending.getFirst();
    Spec spec = request.spec;
    blocking -= mayBlock(spec) ? 1 : 0;
    transaction.follow(spec.name(), reply);
    if (!reply.isError()) {
      follow(request);
    } else if (mayHaveHalfRun(request, reply)) {
      becomeTunnel();
    }
    if (request.amendment == null || reply.isError()) {
      finish(reply);
    } else {
      request.amendment.apply(reply.copy()).thenAccept(this::finish);
    }
  }

  @Override
  public boolean takesPieces() {
    Pending request = pending.getFirst();
    return request.spec.isShared()
        && request.amendment == null
        && login.isAdmitted()
        && client.takesPieces();
  }

  @Override
  public void onPiece(long position, ByteBuf piece, int size, boolean last) {
    amidReply = true; // also if this throws
    client.relay(piece, last);
    amidReply = !last;
    if (last) {
      Pending request = takeFirst();
      client.answered(request.start, request.spec, size);
    }
  }

  private void finish(Reply reply) {
    Pending request = takeFirst();
    client.answer(request.start, request.spec, reply);
  }

  private Pending takeFirst() {
    Pending request = pending.removeFirst();
    exclusive &= !pending.isEmpty();
    return request;
  }

  @Override
  public void onProgress() {
    if (over) {
      return;
    }
    link.watch(this);
    client.resume();
    boolean clean = !kept && !tunnel && !outputEnded && !transaction.isOpen();
    if (!over && clean && login.isAdmitted() && link.isIdle()) {
      over = true;
      link.setReading(true);
      origin.giveBack(lease, login.identity());
    }
  }

  @Override
  public void onLost(Reply error) {
    if (over) {
      return;
    }
    over = true;
    if (amidReply) { // an error would be taken for the rest of the value
      client.close();
    }
    boolean stateLost = (outputEnded ? !pending.isEmpty() : kept) || tunnel || transaction.isOpen();
    while (!pending.isEmpty() && !outputEnded) {
      Pending request = pending.removeFirst();
      stateLost |= request.spec.route().changesConnection();
      client.answer(request.start, request.spec, error);
    }
    if (stateLost) {
      client.loseState(error);
    } else {
      client.resume();
    }
  }

  private void send(Command command, Pending request) {
    Spec spec = request.spec;
    Route route = spec.route();
    ByteBuf huge = command.lastingFrame();
    if (huge == null) {
      command.writeTo(link.enqueue(this));
    } else {
      link.sendInSlices(huge, this);
    }
    pending.add(request);
    followers = route.isShared() && !transaction.isQueueing() ? followers + 1 : 0;
    kept |= route == Route.KEEP;
    blocking += mayBlock(spec) ? 1 : 0;
    if (mayBlock(spec) || command.size() > UNTIMED_BYTES) {
      link.suspendTimeout();
    }
  }

  // The options of a HELLO before the bad one may have taken effect.
  private static boolean mayHaveHalfRun(Pending request, Reply error) {
    int harmlessWords = error.isError("ERR") ? 2 : HELLO_WITH_AUTH_WORDS;
    return request.spec.name().equals("hello") && request.words.size() > harmlessWords;
  }

  // Another client may redirect its invalidations here, by this one's CLIENT ID.
  private void pushed(Reply push) {
    if (!over) {
      client.push(push);
    }
  }

  private static boolean mayBlock(Spec spec) {
    Route route = spec.route();
    return route == Route.BLOCKING || route == Route.WAIT || route == Route.KEEP;
  }

  private void follow(Pending request) {
    if (request.spec.route() == Route.LOGIN) {
      login.apply(request.spec, request.words);
      lease.labelled(login.labels());
    } else {
      login.admit();
    }
    pauseCopiesAround(request.spec);
  }

  private void pauseCopiesAround(Spec spec) {
    if (spec.route() == Route.UNANNOUNCED || (unannounced && spec.name().equals("exec"))) {
      shared.pause().begin(shared.loop().now());
    }
  }

  private void becomeTunnel() {
    tunnel = true;
    link.becomeTunnel(bytes -> client.out().writeBytes(bytes));
  }
}
