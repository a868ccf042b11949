package dev.heatsink.analysis;

import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.admin.KeyText;
import dev.heatsink.command.OfflineCommands;
import dev.heatsink.command.Spec;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.trace.Request;
import dev.heatsink.trace.Trace;
import dev.heatsink.trace.TraceException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;

/** Goes through a trace once, in fixed memory. */
public final class Analysis {
  static final int MAX_TOP = 100;

  private static final int MAX_NODES = 64;
  private static final int ROWS_PER_PROGRESS = 4096;

  /** Ops of CSV traces, memcached's among them, and the commands that are treated alike. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "read", "get", "gets", "get", "write", "set", "delete", "del", "add", "setnx", "replace",
          "getset", "cas", "getset", "prepend", "append");

  /**
   * What to assume and report.
   *
   * @param top how many names each list has
   * @param prefixParts how many parts of a key, each ending in a colon, make its prefix at most
   * @param rate requests a second, or 0 for the recorded times
   */
  public record Options(int nodes, int top, int prefixParts, double rate, Duration roundTrip) {
    public Options {
      require(nodes >= 1 && nodes <= MAX_NODES, "--nodes must be from 1 to " + MAX_NODES);
      require(top >= 1 && top <= MAX_TOP, "--top must be from 1 to " + MAX_TOP);
      require(prefixParts >= 1, "--prefix-parts must be at least 1");
      require(rate == 0 || (rate >= 1 && rate <= 1e9), "--rate must be from 1 to 1000000000");
      require(
          roundTrip.compareTo(Duration.ZERO) > 0 && roundTrip.compareTo(Duration.ofSeconds(1)) <= 0,
          "--round-trip must be above 0, and at most 1s");
    }
  }

  private final String name;
  private final Options options;
  private final OfflineCommands table = new OfflineCommands();
  private final CommandParser parser = new CommandParser();
  private final Totals keys = new Totals();
  private final Totals prefixes = new Totals();
  private final Totals tags = new Totals();
  private final Bursts bursts = new Bursts();
  private final List<String> notes = new ArrayList<>();
  private final Clock clock;
  private final Placements placements;
  private final NodeModel node;
  private long rows;
  private long requests;
  private long scripted;
  private long unknown;
  private long reads;
  private long writes;

  private Analysis(String name, Options options) {
    this.name = name;
    this.options = options;
    clock = new Clock(options.rate);
    placements = new Placements(options.nodes);
    node = new NodeModel(options.roundTrip);
  }

  /**
   * Reads a trace to its end, and closes it.
   *
   * @param progress is told now and then how many requests have been read
   * @throws TraceException if it is not a readable trace
   */
  public static Findings of(
      String name, InputStream trace, Options options, LongConsumer progress) {
    Analysis analysis = new Analysis(name, options);
    Trace.read(
        name,
        trace,
        request -> {
          analysis.take(request);
          if (++analysis.rows % ROWS_PER_PROGRESS == 0) {
            progress.accept(analysis.requests);
          }
        },
        cutOff -> analysis.notes.add(cutOff.getMessage() + ", and was left out."));
    return analysis.findings();
  }

  private void take(Request request) {
    Command command = commandOf(request);
    Spec spec = table.find(command);
    List<String> named = keysOf(request, command, spec);
    if (request.isScripted()) {
      scripted++;
    } else {
      requests++;
    }
    unknown += spec.name().equals("unknown") ? 1 : 0;
    clock.advance(request);
    BitSet spared = node.take(request, command, spec, named, clock.nanos());
    for (int i = 0; i < named.size(); i++) {
      count(named.get(i), spec.writes(), spared.get(i));
    }
  }

  private Command commandOf(Request request) {
    byte[] frame =
        request.isWhole()
            ? Resp.command(request.words())
            : Resp.command(ALIASES.getOrDefault(request.op(), request.op()), request.key());
    parser.parse(frame, 0, frame.length);
    return parser.command();
  }

  private List<String> keysOf(Request request, Command command, Spec spec) {
    if (!request.isWhole()) {
      if (spec.name().equals("unknown")) {
        String op = request.op().substring(0, Math.min(32, request.op().length()));
        throw new TraceException(
            name,
            request.line(),
            "the op '%s' is not a Redis command, nor read, write or delete"
                .formatted(KeyText.of(op.getBytes(ISO_8859_1))));
      }
      return List.of(request.key());
    }
    List<String> named = new ArrayList<>();
    if (!spec.isScript()) { // the lines that follow show what a script really uses
      spec.forEachKey(command, (_, argument) -> named.add(request.words().get(argument)));
    }
    return List.copyOf(named);
  }

  private void count(String key, boolean written, boolean spared) {
    reads += written ? 0 : 1;
    writes += written ? 1 : 0;
    Use use = Use.of(key, written);
    keys.add(use, spared);
    bursts.add(use, clock.nanos(), clock.seconds());
    placements.add(use);
    int end = 0;
    for (int part = 0; part < options.prefixParts && key.indexOf(':', end) >= 0; part++) {
      end = key.indexOf(':', end) + 1;
    }
    if (end > 0) {
      prefixes.add(Use.of(key.substring(0, end), written), spared);
    }
    int open = key.indexOf('{');
    int close = open < 0 ? -1 : key.indexOf('}', open);
    if (close > open + 1) {
      tags.add(Use.of(key.substring(open, close + 1), written), spared);
    }
  }

  private Findings findings() {
    note(
        clock.isAssumed() ? Clock.ASSUMED_RATE : 0,
        "The trace has no times, so %,d requests a second are assumed. Relief depends on that:"
            + " give the real figure with --rate.");
    note(
        clock.outOfOrder(),
        "Rows with no time, or out of order, got the latest time so far: %,d. Sort the trace by"
            + " time, or give --rate.");
    note(scripted, "Commands run by scripts, which count as uses but cannot be helped: %,d.");
    note(unknown, "Commands whose keys are not known, such as a module's: %,d.");
    return new Findings(
        requests,
        clock.seconds(),
        reads,
        writes,
        placements.distinctKeys(),
        keys.top(options.top),
        prefixes.top(options.top),
        tags.top(options.top),
        bursts.top(options.top),
        options.nodes,
        placements.skew(),
        node.relief(),
        List.copyOf(notes));
  }

  private void note(long count, String format) {
    if (count > 0) {
      notes.add(String.format(Locale.ROOT, format, count));
    }
  }
}
