package dev.heatsink.origin;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Receiver;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A link that one client at a time has to itself.
 *
 * <p>Its <em>labels</em> are what CLIENT LIST shows of it. Each maps the start of a command, such
 * as {@code CLIENT SETNAME}, to the value that was set.
 */
public final class Lease {
  private final Link link;
  private Map<List<String>, String> labels = Map.of();

  Lease(Link link) {
    this.link = link;
  }

  public Link link() {
    return link;
  }

  /** Replaces the last borrower's labels with these. */
  public void relabel(Map<List<String>, String> wanted) {
    labels.keySet().stream().filter(label -> !wanted.containsKey(label)).forEach(l -> set(l, ""));
    wanted.forEach((label, value) -> {
      if (!value.equals(labels.get(label))) {
        set(label, value);
      }
    });
    labels = wanted;
  }

  /** Notes the labels that the borrower has set by itself. */
  public void labelled(Map<List<String>, String> current) {
    labels = current;
  }

  private void set(List<String> label, String value) {
    List<String> command = new ArrayList<>(label);
    command.add(value);
    link.send(Resp.command(command), Receiver.NOBODY);
  }
}
