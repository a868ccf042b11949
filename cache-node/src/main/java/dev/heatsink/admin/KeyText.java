package dev.heatsink.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shows a key, which is any bytes, as text that is safe to print and tells it from every other key.
 * What is not printable UTF-8 appears as {@code \xNN}, and a backslash is doubled.
 */
public final class KeyText {
  private static final HexFormat ESCAPED = HexFormat.of().withPrefix("\\x");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\\\|x(\\p{XDigit}{2}))");

  private KeyText() {}

  public static String of(byte[] key) {
    Charset charset = ByteBufUtil.isText(Unpooled.wrappedBuffer(key), UTF_8) ? UTF_8 : ISO_8859_1;
    StringBuilder text = new StringBuilder();
    for (int letter : new String(key, charset).codePoints().toArray()) {
      if (letter == '\\') {
        text.append("\\\\");
      } else if (isVisible(letter) && (letter < 0x80 || charset.equals(UTF_8))) {
        text.appendCodePoint(letter);
      } else {
        text.append(ESCAPED.formatHex(Character.toString(letter).getBytes(charset)));
      }
    }
    return text.toString();
  }

  /** Shows a name that has one char for each byte. */
  static String of(String name) {
    return of(name.getBytes(ISO_8859_1));
  }

  /** Undoes {@link #of}. Both the text, which is UTF-8, and the key have one char for each byte. */
  static String parse(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(escape ->
            Matcher.quoteReplacement(
                escape.group(1) == null
                    ? "\\"
                    : Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  private static boolean isVisible(int letter) {
    return !Character.isISOControl(letter) && Character.getType(letter) != Character.FORMAT;
  }
}
