package dev.heatsink.rules;

import java.util.HashMap;
import java.util.Map;

/**
 * What a node writes beside the rules, while a move is under way, before each reading that renews
 * its lease. So the mover knows every node that may still be using the old origin.
 *
 * @param confirmed the latest version of the rules that all its loops obey
 * @param beat differs each time
 */
public record Enrolment(String address, long confirmed, long beat) {
  public static final String FIELD_PREFIX = "node:";

  /** Returns the enrolments among a copy's fields, by the node's run. */
  public static Map<String, Enrolment> in(Map<String, String> fields) {
    Map<String, Enrolment> all = new HashMap<>();
    fields.forEach((field, value) -> {
      if (field.startsWith(FIELD_PREFIX) && value.matches("\\S+ \\d{1,18} \\d{1,18}")) {
        String[] parts = value.split(" ", -1);
        all.put(
            field.substring(FIELD_PREFIX.length()),
            new Enrolment(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2])));
      }
    });
    return all;
  }

  String text() {
    return address + " " + confirmed + " " + beat;
  }
}
