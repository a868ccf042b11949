package dev.heatsink.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heatsink.bench.report.Page;
import dev.heatsink.bench.report.Report;
import dev.heatsink.bench.report.Samples;
import dev.heatsink.bench.report.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  @TempDir private Path directory;

  @Test
  void replacesOnlyTheFiguresAndListsEveryShortfall() throws Exception {
    Path file =
        Files.writeString(
            directory.resolve("page.md"),
            "head\n<!-- figures: written by scripts/bench -->\nstale\n<!-- end of figures -->\nfoot");
    Report report = new Report();
    add(report, "wins", 3);
    add(report, "short <&", 1.5);
    add(report, "loses", 0.5);
    report.listShortfalls();
    new Page(file, "figures").write("A run.", report);

    String text = Files.readString(file);
    assertThat(text).startsWith("head\n").endsWith("\nfoot").doesNotContain("stale");
    assertThat(text).contains("(charts/hot-keys.svg)");
    assertThat(text.substring(text.indexOf("Where Heatsink loses")))
        .contains("| short <& | 1.5× | at least 2× | short of the target |")
        .contains("| loses | 0.5× | at least 2× | **the peer is better** |")
        .doesNotContain("wins");
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("charts/hot-keys.svg").toFile())
                .getDocumentElement()
                .getTextContent())
        .contains("wins", "short <&", "loses");
  }

  @Test
  void leavesTheOtherPartsAlone() throws Exception {
    String parts =
        "<!-- sdk: written by scripts/bench -->%s<!-- end of sdk -->\n"
            + "<!-- verbs: written by scripts/bench -->%s<!-- end of verbs -->\n";
    Path file = Files.writeString(directory.resolve("page.md"), parts.formatted("kept", "stale"));
    new Page(file, "verbs").write("A run.", "A table.");
    assertThat(file).hasContent(parts.formatted("kept", "\n\nA run.\nA table.\n"));
  }

  @Test
  void refusesAPageWithoutMarks() throws Exception {
    Path file = Files.writeString(directory.resolve("page.md"), "no marks");
    assertThatIllegalArgumentException().isThrownBy(() -> new Page(file, "figures"));
  }

  @Test
  void choosesRowsByPattern() {
    List<Row> all = Rows.all(List.of());
    assertThat(all).extracting(Row::name).doesNotHaveDuplicates();
    assertThat(Rows.named(all, List.of("mget-*", "hot-get")))
        .extracting(Row::name)
        .containsExactly("hot-get", "mget-100", "mget-1000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rows.named(all, List.of("hot.get")))
        .withMessageContaining("no row 'hot.get'");
  }

  private static void add(Report report, String name, double ratio) {
    report
        .line("Hot keys")
        .put("Row", name)
        .judge(Target.atLeast(2), new Samples(List.of(ratio)), 1, "×")
        .compare(name, Target.atLeast(1));
  }
}
