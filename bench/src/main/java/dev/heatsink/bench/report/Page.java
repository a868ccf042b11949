package dev.heatsink.bench.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The part of a Markdown file, between two marks, that a run replaces. Charts go beside it. */
public final class Page {
  private final Path file;
  private final String begin;
  private final String end;

  /** Fails at once if the marks are missing, and not after the run. */
  public Page(Path file, String part) {
    this.file = file;
    begin = "<!-- " + part + ": written by scripts/bench -->";
    end = "<!-- end of " + part + " -->";
    read();
  }

  public void write(String preface, Report report) {
    write(preface, report.markdown(this::saveChart));
  }

  public void write(String preface, String figures) {
    String text = read();
    String before = text.substring(0, text.indexOf(begin) + begin.length());
    save(
        file,
        before + "\n\n" + preface + "\n" + figures + "\n" + text.substring(text.indexOf(end)));
  }

  private String saveChart(String title, List<Chart.Bar> bars) {
    String name = "charts/" + title.toLowerCase(Locale.ROOT).replaceAll("\\W+", "-") + ".svg";
    save(file.resolveSibling(name), Chart.svg(bars));
    return "![" + title + ", as multiples of the peers' figures](" + name + ")\n\n";
  }

  private String read() {
    try {
      String text = Files.readString(file);
      if (!text.contains(begin) || text.indexOf(end) < text.indexOf(begin)) {
        throw new IllegalArgumentException(file + " needs the lines " + begin + " and " + end);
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
