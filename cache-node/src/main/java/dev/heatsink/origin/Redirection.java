package dev.heatsink.origin;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.resp.Reply;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's word that it has not run a command, because the slot is elsewhere or on its way.
 *
 * @param target null unless a known member is named. A script can return any error, so another
 *     address would let its author choose where passwords are sent.
 */
public record Redirection(Kind kind, @Nullable Address target) {
  /** The error's first word. */
  public enum Kind {
    MOVED,
    ASK,
    TRYAGAIN
  }

  private static final Pattern ELSEWHERE =
      Pattern.compile("(MOVED|ASK) (\\d{1,5}) (\\S*:\\d{1,5})");
  private static final String SPLIT = "TRYAGAIN Multiple keys request during rehashing of slot";

  /**
   * Returns what {@code from} means by a reply, or null if it is no redirection. A negative slot is
   * unknown.
   */
  static @Nullable Redirection in(Reply reply, Address from, int slot, Layout layout) {
    ClusterMap cluster = layout.cluster();
    if (!reply.isError() || cluster == null) {
      return null;
    }
    Matcher elsewhere = ELSEWHERE.matcher(reply.text());
    if (elsewhere.matches()) {
      Address target = cluster.members().get(Address.parse(elsewhere.group(3), from.host()));
      boolean genuine =
          !from.equals(target) && (slot < 0 || slot == Integer.parseInt(elsewhere.group(2)));
      return genuine ? new Redirection(Kind.valueOf(elsewhere.group(1)), target) : null;
    }
    return reply.isError(SPLIT) ? new Redirection(Kind.TRYAGAIN, null) : null;
  }

  /** Has the layout read again if this shows that it is out of date. */
  void inform(Atlas atlas, Address from) {
    if (kind == Kind.MOVED || (kind == Kind.ASK && target == null)) {
      atlas.doubt(target == null ? from : target);
    }
  }
}
