package dev.heatsink.tier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.heatsink.fuzz.Target;
import dev.heatsink.tier.placement.SlotTable;
import java.util.Base64;
import java.util.List;

/** The directory's formats, for the fuzzer. */
public final class DirectoryTargets {
  private static final String ID = "a".repeat(40);
  private static final String TILT = "\200\200\200\374\3";
  private static final String ALL_SLOTS_TO_FIRST = "\2\200\200\1";

  /** Format 1, version 1, and one member. */
  private static final String LONE_TABLE = "\1\1\1\50" + ID + TILT + ALL_SLOTS_TO_FIRST + "\0";

  /** Two members, and slot 5 spread to the second. */
  private static final String SPREAD_TABLE =
      "\1\7\2\1a" + TILT + "\1b" + TILT + ALL_SLOTS_TO_FIRST + "\1\5\1\1";

  private static final String REPORT = "\1\0\0\0\5hash\1\7\1\1\1\2\3\4\5\1\5\6\7";
  private static final String EDITION =
      """
      {"leader":"%s","members":[{"id":"%1$s","run":"r","host":"::1","port":1,"clusterPort":0,
      "zone":"z","weight":1,"draining":false}],"table":"%s","handOff":[7]}\
      """
          .formatted(ID, Base64.getUrlEncoder().withoutPadding().encodeToString(bytes(LONE_TABLE)));

  public static final List<Target> ALL =
      List.of(
          Target.of("tables", DirectoryTargets::table, LONE_TABLE, SPREAD_TABLE),
          Target.of("reports", DirectoryTargets::report, REPORT),
          Target.of("editions", DirectoryTargets::edition, EDITION));

  static { // from seeds that had become invalid, the fuzzer would get nowhere
    SlotTable.decode(bytes(SPREAD_TABLE));
    assertTrue(Report.decode(bytes(REPORT)) != null && Edition.decode(EDITION) != null);
  }

  private DirectoryTargets() {}

  private static void table(String text) {
    SlotTable table;
    try {
      table = SlotTable.decode(bytes(text));
    } catch (IllegalArgumentException refused) {
      return;
    }
    SlotTable again = SlotTable.decode(table.encode());
    assertArrayEquals(table.encode(), again.encode());
    assertEquals(table.members(), again.members());
    assertEquals(table.spread(), again.spread());
  }

  private static void report(String text) {
    Report report = Report.decode(bytes(text));
    if (report != null) {
      assertEquals(report, Report.decode(bytes(report.encode())));
      assertTrue(Double.isFinite(report.load().load() + report.load().requestsPerSecond()));
    }
  }

  private static void edition(String text) {
    Edition edition = Edition.decode(text);
    if (edition != null) {
      assertEquals(edition.encode(), Edition.decode(edition.encode()).encode());
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
