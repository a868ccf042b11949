package dev.heatsink.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Inbox;
import dev.heatsink.core.resp.ProtocolException;
import dev.heatsink.testkit.RawClient;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** What clients send. */
final class CommandTargets {
  static final List<Target> ALL =
      List.of(
          Target.of(
              "commands",
              CommandTargets::anySplitGivesTheSameCommands,
              "*2\r\n$3\r\nGET\r\n$10\r\n0123456789\r\n*0\r\n*-1\r\nPING\r\n",
              "SET \"a\\x41\\n\" 'b\\'c'\n",
              "*16777216\r\n$536870912\r\n",
              "*300\r\n" + "$0\r\n\r\n".repeat(300) + "*1\r\n$1\r\na\r\n"),
          Target.of("inline", CommandTargets::quotedWordsComeBack, "SET,a b,\"\\\r\n,,\377"));

  private record Outcome(List<List<String>> commands, String error) {}

  private CommandTargets() {}

  private static void anySplitGivesTheSameCommands(String bytes) {
    Outcome whole = parse(Pieces.whole(bytes));
    Pieces.splits(bytes).forEach(pieces -> assertEquals(whole, parse(pieces)));
  }

  private static void quotedWordsComeBack(String text) {
    List<String> words = List.of(text.split(",", -1));
    StringBuilder line = new StringBuilder();
    for (String word : words) {
      line.append(" \"");
      word.chars().forEach(letter -> line.append(escaped(letter)));
      line.append('"');
    }
    assertEquals(new Outcome(List.of(words), ""), parse(Pieces.whole(line + "\r\n")));
  }

  private static String escaped(int letter) {
    return switch (letter) {
      case '"', '\\' -> "\\" + (char) letter;
      case '\n' -> "\\n";
      default ->
          letter < ' ' ? "\\x" + HexFormat.of().toHexDigits((byte) letter) : "" + (char) letter;
    };
  }

  private static Outcome parse(List<ByteBuf> pieces) {
    List<List<String>> commands = new ArrayList<>();
    CommandParser parser = new CommandParser();
    Inbox inbox = new Inbox();
    try {
      for (ByteBuf piece : pieces) {
        inbox.append(piece.duplicate());
        int size;
        while ((size = parser.parse(inbox, inbox.start())) != CommandParser.INCOMPLETE) {
          commands.add(wordsOf(parser.command()));
          inbox.discardBefore(inbox.start() + size);
        }
      }
      return new Outcome(commands, "");
    } catch (ProtocolException refused) {
      return new Outcome(commands, refused.getMessage());
    } finally {
      inbox.clear();
    }
  }

  // The frame goes on to a link that others share, so it must be these words and nothing else.
  private static List<String> wordsOf(Command command) {
    List<String> words = command.texts();
    if (!words.isEmpty()) {
      assertEquals(RawClient.encode(words), new String(command.frame(), ISO_8859_1));
    }
    return words;
  }
}
