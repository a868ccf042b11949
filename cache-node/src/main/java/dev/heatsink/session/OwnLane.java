package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.link.Watcher;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.origin.Lease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A link that one client has to itself, for commands that block or leave state behind. It speaks
 * the client's protocol, so replies pass unchanged. It goes back to the pool once it is idle and
 * clean; a <em>tunnel</em>, which no longer reads replies at all, never does.
 */
final class OwnLane implements Receiver, Watcher {
  /** Changing lanes costs a round trip, so a few shareable commands may as well follow here. */
  private static final int MOST_FOLLOWERS = 64;

  /** Sending this much could outlast the timeout, with nothing heard meanwhile. */
  private static final int UNTIMED_BYTES = 32 << 20;

  private static final long KEEP_ALIVE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final Pattern HELLO_ID = Pattern.compile("(\r\nid\r\n:)");
  private static final String UNUSED_ID_PREFIX = "90000000";
  private static final int HELLO_WITH_AUTH_WORDS = 5;
  private static final String MARKER = "heatsink:wait";

  private record Pending(long start, Spec spec, List<String> words) {}

  private final Sessions shared;
  private final Client client;
  private final Login login;
  private final Lease lease;
  private final Link link;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Transaction transaction = new Transaction();
  private @Nullable String markerRefusal;
  private int followers;
  private int blocking;
  private boolean exclusive;
  private boolean unannounced;
  private boolean kept;
  private boolean tunnel;
  private boolean outputEnded;
  private boolean over;

  OwnLane(Sessions shared, Client client, Login login, Lease lease) {
    this.shared = shared;
    this.client = client;
    this.login = login;
    this.lease = lease;
    this.link = lease.link();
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
      if (exclusive
          || outputEnded
          || ((alone || route == Route.WAIT) && link.answered() < link.enqueued())) {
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
      command.writeTo(link.out());
      client.answered(start, spec, 0);
      return true;
    }
    if (route == Route.WAIT && hasWritten && !transaction.isQueueing()) {
      writeMarker();
    }
    send(command, spec, start);
    exclusive = alone;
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

  /** Stops a tunnel's bytes while its client does not read, so that the origin's limits apply. */
  void setClientBackedUp(boolean backedUp) {
    if (tunnel) {
      link.setReading(!backedUp);
    }
  }

  /** Keeps the origin's idle timeout from closing the link of a client that is busy elsewhere. */
  void keepAlive() {
    boolean quiet = shared.loop().now() - link.heardAt() > KEEP_ALIVE_NANOS;
    if (quiet && link.answered() == link.enqueued()) {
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
  public void onReply(long position, Reply reply) {
    Pending request = pending.removeFirst();
    Spec spec = request.spec;
    blocking -= mayBlock(spec) ? 1 : 0;
    exclusive = false;
    transaction.follow(spec.name(), reply);
    if (!reply.isError()) {
      follow(request);
    } else if (mayHaveHalfRun(request, reply)) {
      becomeTunnel();
    }
    Reply given = reply.isError() ? reply : amend(spec, reply);
    given.writeTo(client.out());
    client.answered(request.start, spec, given.size());
  }

  @Override
  public void onProgress() {
    if (over) {
      return;
    }
    link.watch(this);
    client.resume();
    boolean clean = !kept && !tunnel && !outputEnded && !transaction.isOpen();
    if (!over && clean && login.isAdmitted() && link.answered() == link.enqueued()) {
      over = true;
      shared.origin().giveBack(lease, login.identity());
    }
  }

  @Override
  public void onLost(Reply error) {
    if (over) {
      return;
    }
    over = true;
    boolean stateLost = (outputEnded ? !pending.isEmpty() : kept) || tunnel || transaction.isOpen();
    while (!pending.isEmpty() && !outputEnded) {
      Pending request = pending.removeFirst();
      stateLost |= request.spec.route().changesConnection();
      error.writeTo(client.out());
      client.answered(request.start, request.spec, error.size());
    }
    if (stateLost) {
      client.close();
    } else {
      client.resume();
    }
  }

  private void send(Command command, Spec spec, long start) {
    Route route = spec.route();
    command.writeTo(link.enqueue(this));
    pending.add(new Pending(start, spec, route == Route.LOGIN ? command.texts() : List.of()));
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
      push.writeTo(client.out());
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

  /** WAIT counts only its own link's writes, so this link makes one after all the client's. */
  private void writeMarker() {
    link.send(
        Resp.command("SET", MARKER, "", "PX", "1000"),
        (position, reply) -> markerRefusal = reply.isError() ? reply.text() : null);
    link.send(Resp.command("DEL", MARKER), NOBODY);
  }

  private Reply amend(Spec spec, Reply reply) {
    if (spec.route() == Route.WAIT && markerRefusal != null && !transaction.isQueueing()) {
      return Reply.error(
          "ERR Heatsink must write " + MARKER + " before it can wait, and got: " + markerRefusal);
    }
    if (spec.name().equals("hello") && !kept) {
      // The link will serve others, whom nobody should reach with this client's ID.
      String unusedId = HELLO_ID.matcher(reply.toString()).replaceFirst("$1" + UNUSED_ID_PREFIX);
      return Reply.of(unusedId.getBytes(ISO_8859_1));
    }
    return reply;
  }

  private void becomeTunnel() {
    tunnel = true;
    link.becomeTunnel(bytes -> client.out().writeBytes(bytes));
  }
}
