package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Follows the primary that the sentinels name. Each is asked at every check, and whenever it
 * announces a switch. They hear of one at different times, so the highest epoch counts. The admin
 * loop owns it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a sentinel keeps what it last said, or its failure
final class Sentinels {
  // The sentinel that leads a failover names the new primary from its promotion on.
  private static final byte[] SUBSCRIBE =
      Resp.command("SUBSCRIBE", "+switch-master", "+promoted-slave");

  private record Answer(Address primary, long epoch) {}

  private final Dialer dialer;
  private final Atlas atlas;
  private final String name;
  private final List<String> credentials;
  private final List<Sentinel> all;
  private final CompletableFuture<Boolean> found = new CompletableFuture<>();
  private long epoch = -1;

  Sentinels(Dialer dialer, Atlas atlas, OriginUri uri, String name) {
    this.dialer = dialer;
    this.atlas = atlas;
    this.name = name;
    credentials = uri.credentials();
    all = uri.seeds().stream().map(Sentinel::new).toList();
  }

  /** Completes once a primary is known, and fails if none is and every sentinel has been tried. */
  CompletableFuture<?> check() {
    CompletableFuture<?> tried = Futures.allOf(all.stream().map(Sentinel::check));
    return found.isDone()
        ? found
        : CompletableFuture.anyOf(found, tried).thenRun(this::requirePrimary);
  }

  private void requirePrimary() {
    if (found.isDone()) {
      return;
    }
    for (Sentinel sentinel : all) {
      if (sentinel.refused) {
        throw new IllegalStateException(
            "the sentinel at %s, asked for '%s', says %s"
                .formatted(sentinel.address, name, sentinel.failure));
      }
    }
    throw LinkException.unreachable("no sentinel answers: " + all.get(0).failure);
  }

  private void consider(Answer answer) {
    List<Answer> answers =
        all.stream().map(sentinel -> sentinel.answer).filter(Objects::nonNull).toList();
    // Epochs start again when sentinels are set up anew.
    boolean agreed = 2 * answers.size() > all.size() && answers.stream().allMatch(answer::equals);
    if (answer.epoch > epoch || agreed) {
      epoch = answer.epoch;
      atlas.publish(Layout.of(answer.primary));
      found.complete(true);
    }
  }

  private final class Sentinel {
    final Address address;
    @Nullable Answer answer;
    String failure = "";
    boolean refused;
    private @Nullable Link link;
    private CompletableFuture<?> check = CompletableFuture.completedFuture(true);

    Sentinel(Address address) {
      this.address = address;
    }

    CompletableFuture<?> check() {
      if (check.isDone()) {
        check = link != null && link.isOpen() ? ask(link) : connect();
      }
      return check;
    }

    private CompletableFuture<Boolean> connect() {
      return dialer
          .dial(address, Identity.ANONYMOUS)
          .thenCompose(handshake -> greet(handshake.link()))
          .exceptionally(this::lost);
    }

    private CompletableFuture<Boolean> greet(Link open) {
      link = open;
      if (!credentials.isEmpty()) { // a sentinel without a password refuses it, and serves anyway
        open.ask(Resp.command("AUTH", credentials.get(0), credentials.get(1)));
      }
      open.ask(Resp.command("HELLO", "3"));
      open.onPush(_ -> ask(open));
      return ask(open).thenApply(answered -> listen(open, answered));
    }

    private boolean listen(Link open, boolean answered) {
      if (answered) {
        open.out().writeBytes(SUBSCRIBE); // it takes no position, as only pushes answer it
      } else {
        open.close("it named no primary");
      }
      return answered;
    }

    // In this order, the address is at least as new as the epoch.
    private CompletableFuture<Boolean> ask(Link open) {
      return open.ask(Resp.command("SENTINEL", "MASTER", name))
          .thenCombine(
              open.ask(Resp.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name)), this::hear)
          .exceptionally(this::lost);
    }

    private boolean hear(Reply state, Reply primary) {
      refused = state.isError() || primary.isError();
      if (refused) {
        answer = null;
        failure = (state.isError() ? state : primary).text();
        return false;
      }
      List<Reply> parts = primary.elements();
      answer =
          new Answer(
              new Address(parts.get(0).text(), Integer.parseInt(parts.get(1).text())),
              Long.parseLong(state.field("config-epoch").text()));
      consider(answer);
      return true;
    }

    private boolean lost(Throwable cause) {
      answer = null;
      refused = false;
      failure = LinkException.from(cause).reason();
      return false;
    }
  }
}
