package dev.heatsink.doctor;

import dev.heatsink.core.resp.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A primary's settings that matter to Heatsink, and what follows from them. */
record ServerSettings(Map<String, String> values) {
  private static final String POLICY = "maxmemory-policy";
  private static final String TRACKED = "tracking-table-max-keys";
  private static final long FEW_TRACKED = 100_000;

  /** Takes each from the first of these users who may read it. */
  static ServerSettings read(List<Server> users) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Server user : users) {
      Reply hello = user.ask("hello");
      for (String name : List.of("server", "version", "mode", "role")) {
        values.putIfAbsent(name, hello.field(name).text());
      }
      for (String name : List.of("maxmemory", POLICY, TRACKED)) {
        Reply value = user.ask("config", "get", name).field(name);
        if (!value.isNil()) {
          values.putIfAbsent(name, value.text());
        }
      }
      // Hosted services often have INFO and no CONFIG.
      for (String line : user.ask("info", "memory").text().lines().toList()) {
        String[] pair = line.replace('_', '-').split(":", 2);
        if (pair.length == 2 && List.of("maxmemory", POLICY).contains(pair[0])) {
          values.putIfAbsent(pair[0], pair[1]);
        }
      }
    }
    return new ServerSettings(values);
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!values.containsKey(POLICY) || !values.containsKey(TRACKED)) {
      notes.add("Some settings could not be read. That takes +config|get, which no node needs.");
    }
    String policy = values.getOrDefault(POLICY, "noeviction");
    if (!policy.equals("noeviction") && !"0".equals(values.get("maxmemory"))) {
      notes.add(
          "With %s %s, a full origin can evict a salt's sub-keys, and adds that are not yet settled."
              .formatted(POLICY, policy));
    }
    String tracked = values.getOrDefault(TRACKED, "0");
    if (tracked.matches("[1-9]\\d{0,17}") && Long.parseLong(tracked) < FEW_TRACKED) {
      notes.add(
          "With %s %s, the origin ends copies early once more keys than that are tracked."
              .formatted(TRACKED, tracked));
    }
    return notes;
  }
}
