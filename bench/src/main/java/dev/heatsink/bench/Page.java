package dev.heatsink.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A Markdown file whose figures, between two marks, a run replaces. Charts go beside it. */
final class Page {
  private static final String BEGIN = "<!-- figures: written by scripts/bench -->";
  private static final String END = "<!-- end of figures -->";

  private final Path file;

  /** Fails at once if the marks are missing, and not after the run. */
  Page(Path file) {
    this.file = file;
    read();
  }

  void write(String preface, Report report) {
    String figures = report.markdown(this::saveChart);
    String text = read();
    String before = text.substring(0, text.indexOf(BEGIN) + BEGIN.length());
    save(
        file,
        before + "\n\n" + preface + "\n" + figures + "\n" + text.substring(text.indexOf(END)));
  }

  private String saveChart(String title, List<Chart.Bar> bars) {
    String name = "charts/" + title.toLowerCase(Locale.ROOT).replaceAll("\\W+", "-") + ".svg";
    save(file.resolveSibling(name), Chart.svg(bars));
    return "![" + title + ", as multiples of the peers' figures](" + name + ")\n\n";
  }

  private String read() {
    try {
      String text = Files.readString(file);
      if (!text.contains(BEGIN) || text.indexOf(END) < text.indexOf(BEGIN)) {
        throw new IllegalArgumentException(file + " needs the lines " + BEGIN + " and " + END);
      }
      return text;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  private static void save(Path path, String text) {
    try {
      Files.createDirectories(path.toAbsolutePath().getParent());
      Files.writeString(path, text);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }
}
