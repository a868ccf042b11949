package dev.heatsink.session;

import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Who a client is. It changes only by commands that the origin has accepted. */
final class Login {
  private static final List<String> NAME = List.of("CLIENT", "SETNAME");

  private Identity identity = Identity.ANONYMOUS;
  private Map<List<String>, String> labels = Map.of();
  private boolean admitted;
  private boolean sdk;
  private boolean sendsAdds;

  Identity identity() {
    return identity;
  }

  Map<List<String>, String> labels() {
    return labels;
  }

  /** Returns the client's name, or nothing. */
  String name() {
    return labels.getOrDefault(NAME, "");
  }

  /** Returns whether the origin has let the client in. Until then it shares nothing. */
  boolean isAdmitted() {
    return admitted;
  }

  void admit() {
    admitted = true;
  }

  /** Returns whether the client is the SDK, whose reads are exact at any staleness. */
  boolean isSdk() {
    return sdk;
  }

  /** Returns whether the client needs no totals from its increments, so they may be salted. */
  boolean sendsAdds() {
    return sendsAdds;
  }

  void markSdk(boolean adds) {
    sdk = true;
    sendsAdds = adds;
  }

  /** Follows a command on the login route that has succeeded. */
  void apply(Spec spec, List<String> words) {
    admitted = true;
    switch (spec.name()) {
      case "auth" -> identity = identity.withCredentials(words.subList(1, words.size()));
      case "select" -> identity = identity.withDatabase(Integer.parseInt(words.get(1)));
      case "hello" -> applyHello(words);
      case "client|setname" -> label(NAME, words.get(2));
      case "client|setinfo" ->
          label(List.of("CLIENT", "SETINFO", words.get(2).toUpperCase(Locale.ROOT)), words.get(3));
      case "reset" -> {
        identity = Identity.ANONYMOUS;
        admitted = false;
        sdk = false;
        sendsAdds = false;
        label(NAME, "");
      }
      default -> throw new IllegalArgumentException("not a login command: " + spec.name());
    }
  }

  private void applyHello(List<String> words) {
    if (words.size() > 1) {
      identity = identity.withResp3(words.get(1).equals("3"));
    }
    int at = 2;
    while (at < words.size()) {
      if (words.get(at).toLowerCase(Locale.ROOT).startsWith("auth")) { // Redis stops at a NUL
        identity = identity.withCredentials(words.subList(at + 1, at + 3));
        at += 3;
      } else {
        label(NAME, words.get(at + 1));
        at += 2;
      }
    }
  }

  private void label(List<String> label, String value) {
    Map<List<String>, String> changed = new HashMap<>(labels);
    changed.compute(label, (_, _) -> value.isEmpty() ? null : value);
    labels = Map.copyOf(changed);
  }
}
