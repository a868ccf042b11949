package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandParserTest {
  @Test
  void readsTheSameCommandsHoweverTheBytesAreCut() {
    Random random = new Random(1);
    List<List<String>> sent = Stream.generate(() -> randomCommand(random)).limit(2000).toList();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    sent.forEach(command -> stream.writeBytes(Resp.command(command)));
    byte[] bytes = stream.toByteArray();

    Inbox inbox = new Inbox();
    CommandParser parser = new CommandParser();
    List<List<String>> read = new ArrayList<>();
    while (inbox.end() < bytes.length) {
      int piece =
          Math.min(1 + random.nextInt(1 << random.nextInt(13)), bytes.length - (int) inbox.end());
      inbox.append(Unpooled.wrappedBuffer(bytes, (int) inbox.end(), piece));
      int size;
      while ((size = parser.parse(inbox, inbox.start())) != CommandParser.INCOMPLETE) {
        read.add(parser.command().texts());
        inbox.discardBefore(inbox.start() + size);
      }
    }
    assertThat(read).isEqualTo(sent);
  }

  @Test
  void splitsInlineCommandsAsRedisDoes() {
    assertThat(parse("  SET k  \"a b\\x41\\n\\\"\" 'it\\'s \\n' \"\"\r\n").texts())
        .containsExactly("SET", "k", "a bA\n\"", "it's \\n", "");
  }

  @ParameterizedTest
  @CsvSource({"'|'", "*0|", "*-1|"})
  void takesEmptyCommands(String bytes) {
    assertThat(parse(bytes.replace("|", "\r\n")).count()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "*x|; invalid multibulk length",
        "*01|$1|a|; invalid multibulk length",
        "*99999999999|; invalid multibulk length",
        "*1|:1|; expected '$', got ':'",
        "*1|$-1|; invalid bulk length",
        "*1|$536870913|; invalid bulk length",
        "*1|$18446744073709551617|; invalid bulk length",
        "*1|$1|abc|; invalid CRLF in request",
        "GET \"a|; unbalanced quotes in request",
        "GET \"a\"b|; unbalanced quotes in request"
      })
  void namesWhatIsMalformed(String bytes, String problem) {
    assertThatThrownBy(() -> parse(bytes.replace("|", "\r\n")))
        .hasMessage("Protocol error: " + problem);
  }

  @Test
  void refusesAnEndlessLine() {
    assertThatThrownBy(() -> parse("a".repeat(70_000))).hasMessageEndingWith("inline request");
    assertThatThrownBy(() -> parse("*" + "1".repeat(70_000))).hasMessageEndingWith("count string");
  }

  private static Command parse(String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    CommandParser parser = new CommandParser();
    assertThat(parser.parse(bytes, 0, bytes.length)).isEqualTo(bytes.length);
    return parser.command();
  }

  private static List<String> randomCommand(Random random) {
    return Stream.generate(
            () -> {
              byte[] argument = new byte[random.nextInt(1 << random.nextInt(11))];
              random.nextBytes(argument);
              return new String(argument, ISO_8859_1);
            })
        .limit(1 + random.nextInt(12))
        .toList();
  }
}
