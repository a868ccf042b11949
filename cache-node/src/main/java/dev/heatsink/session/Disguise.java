package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.tier.ClusterView;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the origin's replies describe the server that a client takes the node for: one standalone
 * Redis, or on the cluster port one primary with its share of the keys. Neither has reserved keys.
 */
record Disguise(@Nullable Supplier<ClusterView> ring) {
  private static final Pattern HELLO_ID = Pattern.compile("(\r\nid\r\n:)");
  private static final Pattern HELLO_MODE = Pattern.compile("(\r\nmode\r\n)\\$\\d+\r\n\\w+\r\n");
  private static final Pattern INFO_MODE = Pattern.compile("(\n(?:redis|server)_mode:)\\w+");
  private static final Pattern INFO_CLUSTER = Pattern.compile("(\ncluster_enabled:)\\d");
  private static final String UNUSED_ID_PREFIX = "90000000";

  static boolean isReserved(Reply key) {
    return key.type() == '$' && key.text().startsWith(Housekeeping.RESERVED);
  }

  Reply keys(Reply keys) {
    return shown(keys, ClusterView::lists);
  }

  Reply page(Reply scan) {
    List<Reply> parts = scan.elements();
    return Reply.array(List.of(parts.get(0), shown(parts.get(1), ClusterView::scans)));
  }

  private Reply shown(Reply keys, BiPredicate<ClusterView, Integer> bySlot) {
    ClusterView view = ring == null ? null : ring.get();
    return Reply.array(
        keys.elements().stream()
            .filter(key ->
                !isReserved(key) && (view == null || bySlot.test(view, HashSlot.of(key.bytes()))))
            .toList());
  }

  Reply size(long keys) {
    return Reply.number(Math.max(0, ring == null ? keys : ring.get().shareOf(keys)));
  }

  Reply info(Reply info) {
    String text = INFO_MODE.matcher(info.text()).replaceFirst("$1" + mode());
    text = INFO_CLUSTER.matcher(text).replaceFirst(ring == null ? "$10" : "$11");
    return frame(info.type() + (text.length() + "\r\n" + text + "\r\n"));
  }

  /** Unless it is {@code kept}, the link serves others, whom this client's ID must not reach. */
  Reply hello(Reply hello, boolean kept) {
    String text = HELLO_MODE.matcher(hello.toString()).replaceFirst("$1\\" + Reply.bulk(mode()));
    return frame(kept ? text : HELLO_ID.matcher(text).replaceFirst("$1" + UNUSED_ID_PREFIX));
  }

  private String mode() {
    return ring == null ? "standalone" : "cluster";
  }

  private static Reply frame(String text) {
    return Reply.of(text.getBytes(ISO_8859_1));
  }
}
