package dev.heatsink.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTableIntegrationTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  private static final CommandTable TABLE = new CommandTable();
  private static List<Reply> originCommands;

  @BeforeAll
  static void learn() {
    try (RawClient client = REDIS.connect()) {
      client.call("HELLO", "3");
      Reply reply = Reply.of(client.call("COMMAND").getBytes(ISO_8859_1));
      TABLE.learn(reply);
      originCommands = reply.elements();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gEt a, a",
    "MSET a 1 b 2, a b",
    "EXISTS a b, a b",
    "EVAL script 2 a b c, a b",
    "EVAL script 0 a, ''",
    "EVAL script 999999999999 a, a",
    "EVAL script x a, ''",
    "ZUNIONSTORE a 2 b c WEIGHTS 1 2, a b c",
    "BLPOP a b 0, a b",
    "XREAD COUNT 1 streams a b 0 0, a b",
    "XREAD COUNT, ''",
    "GET, ''",
    "NO.SUCH a, ''"
  })
  void findsTheKeys(String line, String keys) {
    Command command = command(line.split(" "));
    List<String> found = new ArrayList<>();
    TABLE.find(command).forEachKey(command, (_, key) -> found.add(command.text(key)));
    assertThat(String.join(" ", found)).isEqualTo(keys);
  }

  @Test
  void nothingThatWritesOrBlocksIsSentTwiceOrHoldsUpOthers() {
    assertThat(originCommands).hasSizeGreaterThan(200);
    for (Reply described : originCommands) {
      String name = described.elements().get(0).text();
      List<String> flags =
          described.elements().get(2).elements().stream().map(Reply::text).toList();
      Route route = TABLE.find(command(name, "key")).route();
      if (route.isShared()) {
        assertThat(flags).as(name).doesNotContain("blocking", "admin");
      }
      if (route.isShared() && route != Route.WRITE && route != Route.WRITE_ANY) {
        assertThat(flags).as(name).doesNotContain("write");
      }
    }
  }

  private static Command command(String... words) {
    byte[] frame = Resp.command(words);
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    return parser.command();
  }
}
