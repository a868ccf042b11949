package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Splits an inline command into words, with Redis's quotes and escapes. */
public final class InlineWords {
  private static final String SPACES = " \t\r\n\f\013";
  private static final String WORD_ENDS = " \t\r\n";

  private final String line;
  private int at;

  private InlineWords(String line) {
    this.line = line;
  }

  public static List<String> split(byte[] data, int from, int to) {
    return new InlineWords(new String(data, from, to - from, ISO_8859_1)).words();
  }

  private List<String> words() {
    List<String> words = new ArrayList<>();
    while (at < line.length()) {
      if (nextIsOneOf(SPACES)) {
        at++;
      } else {
        words.add(word());
      }
    }
    return words;
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    while (at < line.length() && !nextIsOneOf(WORD_ENDS)) {
      char next = line.charAt(at++);
      if (next == '"' || next == '\'') {
        appendQuoted(word, next);
        break;
      }
      word.append(next);
    }
    return word.toString();
  }

  private void appendQuoted(StringBuilder word, char quote) {
    while (at < line.length()) {
      char next = line.charAt(at++);
      if (next == quote) {
        if (at == line.length() || nextIsOneOf(SPACES)) {
          return;
        }
        break;
      }
      boolean escapes = next == '\\' && at < line.length() && (quote == '"' || nextIsOneOf("'"));
      word.append(escapes ? escaped() : next);
    }
    throw new ProtocolException("unbalanced quotes in request");
  }

  private char escaped() {
    char next = line.charAt(at++);
    if (next == 'x' && isHexDigit(at) && isHexDigit(at + 1)) {
      at += 2;
      return (char) HexFormat.fromHexDigits(line, at - 2, at);
    }
    int control = "nrtba".indexOf(next);
    return control < 0 ? next : "\n\r\t\b\007".charAt(control);
  }

  private boolean isHexDigit(int index) {
    return index < line.length() && HexFormat.isHexDigit(line.charAt(index));
  }

  private boolean nextIsOneOf(String chars) {
    return chars.indexOf(line.charAt(at)) >= 0;
  }
}
