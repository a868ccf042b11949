package dev.heatsink.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.InlineWords;
import dev.heatsink.core.resp.ProtocolException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lines such as {@code 1700000000.250000 [0 10.0.0.7:50112] "GET" "product:42"}. */
final class MonitorRows implements Rows {
  private static final Pattern HEAD =
      Pattern.compile("\\s*\\+?(\\d{1,12})\\.(\\d{6}) \\[(\\d{1,9}) ([^\"]+)] (?=\")");

  /** What redis-cli and a terminal print around the commands. */
  private static final Pattern CHATTER =
      Pattern.compile("\\s*(\\+?OK|\\^C|(Warning|Error): .*)?\\s*");

  private final BufferedReader text;
  private final Matcher head = HEAD.matcher("");
  private String row = "";
  private long line;

  MonitorRows(Reader text) {
    this.text = new BufferedReader(text);
  }

  static boolean begins(String start) {
    return start.strip().equals("OK") || start.lines().anyMatch(l -> HEAD.matcher(l).lookingAt());
  }

  @Override
  public boolean advance() throws IOException {
    String next = text.readLine();
    if (next == null) {
      return false;
    }
    row = next;
    line++;
    return true;
  }

  @Override
  public @Nullable Request request() throws Malformed {
    if (!head.reset(row).lookingAt()) {
      if (CHATTER.matcher(row).matches()) {
        return null;
      }
      throw new Malformed("expected MONITOR's form, TIME [DATABASE CLIENT] \"COMMAND\" ...");
    }
    long micros = Long.parseLong(head.group(1)) * 1_000_000 + Long.parseLong(head.group(2));
    return new Request(
        words(), head.group(4), Integer.parseInt(head.group(3)), Request.UNKNOWN, micros, line);
  }

  @Override
  public long line() {
    return line;
  }

  private List<String> words() throws Malformed {
    try {
      return InlineWords.split(row.getBytes(ISO_8859_1), head.end(), row.length());
    } catch (ProtocolException unbalanced) {
      throw new Malformed("its quotes do not pair up");
    }
  }
}
