package dev.heatsink.bench.report;

import java.util.List;
import java.util.Locale;

/** Ratios as bars from 1× on a logarithmic scale, with their spread and targets, in SVG. */
final class Chart {
  /** A bar points left or right of 1×, and is red if Heatsink is the worse there. */
  record Bar(String label, Samples ratios, Target target, boolean lost) {}

  private static final int WIDTH = 720;
  private static final int LABELS = 270;
  private static final int MARGIN = 24;
  private static final int LINE = 20;
  private static final int LOWEST_POWER = -2;
  private static final int HIGHEST_POWER = 5;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String svg(List<Bar> bars) {
    Chart chart = new Chart();
    int height = LINE * bars.size() + 2 * MARGIN;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
            + " font-size='12'><rect width='100%%' height='100%%' fill='#fff'/>",
        WIDTH, height);
    for (int power = LOWEST_POWER; power <= HIGHEST_POWER; power++) {
      int x = x(Math.pow(2, power));
      chart.add(
          "<path d='M%d %dV%d' stroke='%s'/><text x='%1$d' y='16' text-anchor='middle'>%s×</text>",
          x,
          MARGIN,
          height - MARGIN,
          power == 0 ? "#555" : "#ddd",
          power < 0 ? "1/" + (1 << -power) : 1 << power);
    }
    for (int i = 0; i < bars.size(); i++) {
      chart.draw(bars.get(i), MARGIN + LINE * i + LINE / 2);
    }
    chart.add(
        "<text x='%d' y='%d' text-anchor='end' fill='#555'>"
            + "bar: median; line: lowest to highest round; ring: target</text></svg>",
        WIDTH - MARGIN, height - 6);
    return chart.svg.toString();
  }

  private void draw(Bar bar, int y) {
    add(
        "<text x='%d' y='%d' text-anchor='end'>%s</text>",
        LABELS - 12, y + 4, bar.label.replace("&", "&amp;").replace("<", "&lt;"));
    add(
        "<path d='M%d %dH%d' stroke='%s' stroke-width='12'/>",
        x(1), y, x(bar.ratios.median()), bar.lost ? "#e08070" : "#70a8d8");
    add("<path d='M%d %dH%d' stroke='#222'/>", x(bar.ratios.min()), y, x(bar.ratios.max()));
    if (!bar.target.equals(Target.NONE)) {
      add("<circle cx='%d' cy='%d' r='4' fill='none' stroke='#222'/>", x(bar.target.bound()), y);
    }
  }

  /** A ratio beyond the scale is drawn at its end. */
  private static int x(double ratio) {
    double power = Math.clamp(Math.log(ratio) / Math.log(2), LOWEST_POWER, HIGHEST_POWER);
    double part = (power - LOWEST_POWER) / (HIGHEST_POWER - LOWEST_POWER);
    return LABELS + (int) Math.round(part * (WIDTH - MARGIN - LABELS));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
