package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.command.Route;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Key;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.salt.Salts;
import dev.heatsink.salt.Settler.Need;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fold, or a pause of all copies, has to come before the command that calls for it, and costs
 * every user relief. So the origin is first asked whether this client may run that command. If not,
 * the node refuses it: sent on, it might meet a right just granted, and run unprepared.
 */
final class Vetting {
  /** The question travels on a link that the salts' own work shares. */
  private static final int MOST_BYTES = 64 << 10;

  /** Of ACL SETUSER, the rest may be passwords, and has no bearing on the right to run it. */
  private static final int UNANNOUNCED_WORDS = 3;

  private final Sessions shared;
  private final Client client;
  private final Login login;
  private long askedFor = -1;
  private @Nullable Reply verdict;

  Vetting(Sessions shared, Client client, Login login) {
    this.shared = shared;
    this.client = client;
    this.login = login;
  }

  /** A tunnel is exempt, as it may have changed its user unseen. */
  boolean concerns(Dispatcher dispatcher, Command command, Spec spec, List<Need> needs) {
    boolean costly =
        spec.route() == Route.UNANNOUNCED
            || (!needs.isEmpty() && needs.stream().anyMatch(this::endsSalt));
    return costly
        && login.isAdmitted()
        && !dispatcher.isTunnel()
        && !spec.name().equals("exec") // a refused EXEC would have to end its transaction
        && command.size() <= MOST_BYTES;
  }

  /** Returns an error to answer with, or any other reply to go on, or null to wait for a resume. */
  @SuppressWarnings("FutureReturnValueIgnored") // it never fails
  @Nullable Reply verdict(
      Dispatcher dispatcher, Command command, Spec spec, List<Need> needs, long start) {
    if (askedFor == start) {
      return verdict;
    }
    if (dispatcher.inFlight() > 0) { // it may change the user, or the user's rights
      return null;
    }
    askedFor = start;
    verdict = null;
    String key = needs.isEmpty() ? null : needs.getFirst().key();
    int words = spec.route() == Route.UNANNOUNCED ? UNANNOUNCED_WORDS : command.count();
    shared
        .referee()
        .judge(
            login.identity(),
            key == null ? 0 : HashSlot.of(key),
            command.texts().stream().limit(words).toList())
        .thenAccept(answer -> {
          verdict = answer;
          client.resume();
        });
    return verdict;
  }

  private boolean endsSalt(Need need) {
    Salts.View salts = shared.salts().view();
    String key = need.key();
    return need.folding()
        && (key == null ? salts.size() > 0 : salts.lists(Key.of(key.getBytes(ISO_8859_1))));
  }
}
