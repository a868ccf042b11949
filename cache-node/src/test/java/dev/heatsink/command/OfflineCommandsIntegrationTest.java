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
import org.junit.jupiter.api.Test;

class OfflineCommandsIntegrationTest {
  private static final String COMMANDS =
      """
      get a;mset a 1 b 2;geopos a m;xpending a g;move a 1;xsetid a 1;lcs a b;rename a b;copy a b
      lmove a b left right;smove a b m;blmove a b left right 0;zrangestore a b 0 1;watch a b
      pfmerge a b c;sunionstore a b c;bitop and a b c;blpop a b 0;bzpopmin a 0;object encoding a
      xinfo stream a;xgroup create a g 0;sintercard 2 a b limit 1;zunion 2 a b withscores
      lmpop 2 a b left;blmpop 0 2 a b left;eval s 2 a b c;fcall_ro f 1 a b;zinterstore a 2 b c
      xread count 1 streams a b 0 0;xreadgroup group g c streams a >\
      """;

  @Test
  void findsTheKeysThatRedisDoes() {
    OfflineCommands table = new OfflineCommands();
    try (RedisServer redis = RedisServer.start();
        RawClient client = redis.connect()) {
      for (String line : COMMANDS.split("[;\n]")) {
        byte[] frame = Resp.command(line.split(" "));
        CommandParser parser = new CommandParser();
        parser.parse(frame, 0, frame.length);
        Command command = parser.command();
        List<String> keys = new ArrayList<>();
        table.find(command).forEachKey(command, (_, at) -> keys.add(command.text(at)));
        String reply = client.call(("command getkeys " + line).split(" "));
        assertThat(Reply.of(reply.getBytes(ISO_8859_1)).elements())
            .as(line)
            .isNotEmpty()
            .extracting(Reply::text)
            .isEqualTo(keys);
      }
    }
  }
}
