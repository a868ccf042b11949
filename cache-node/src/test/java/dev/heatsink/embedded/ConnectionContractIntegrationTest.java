package dev.heatsink.embedded;

import static dev.heatsink.embedded.Frames.OK;
import static dev.heatsink.embedded.Frames.PONG;
import static dev.heatsink.embedded.Frames.QUEUED;
import static dev.heatsink.embedded.Frames.array;
import static dev.heatsink.embedded.Frames.error;
import static dev.heatsink.embedded.Frames.exchange;
import static dev.heatsink.embedded.Frames.integer;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectionContractIntegrationTest extends Contract {
  @Test
  void saysHello() {
    assertThat(call("HELLO " + protocol + " AUTH default anything SETNAME shop"))
        .startsWith((protocol == 3 ? "%7\r\n" : "*14\r\n") + bulk("server"))
        .contains(bulk("proto") + integer(protocol) + bulk("id") + call("CLIENT ID"))
        .contains(bulk("mode") + bulk("standalone"));
    expect("CLIENT GETNAME", bulk("shop"));
    expectError("HELLO 4", "NOPROTO unsupported protocol version");
    expectError("HELLO x", "ERR Protocol version is not an integer or out of range");
    expectError("HELLO 3 AUTH default", "ERR Syntax error in HELLO option 'AUTH'");
    expectError(
        "CLIENT SETNAME a\nb",
        "ERR Client names cannot contain spaces, newlines or special characters.");
    expect("CLIENT SETNAME ", OK);
    expect("CLIENT GETNAME", nil());
  }

  @Test
  void hasOnlyADefaultUserWithoutAPassword() {
    String wrong = "WRONGPASS invalid username-password pair or user is disabled.";
    expect("AUTH default anything", OK);
    expectError("AUTH alice anything", wrong);
    expectError("HELLO " + (5 - protocol) + " AUTH alice anything", wrong);
    expect("GET k", nil());
    expectError(
        "AUTH anything",
        "ERR AUTH <password> called without any password configured for the default user."
            + " Are you sure your configuration is correct?");
  }

  @Test
  void resetsAConnectionToItsFirstState() {
    List.of("SET k first", "SELECT 1", "CLIENT SETNAME shop", "MULTI").forEach(c -> expect(c, OK));

    expect("RESET", "+RESET\r\n");

    expect("GET k", bulk("first"));
    expect("CLIENT GETNAME", "$-1\r\n");
    expectError("EXEC", "ERR EXEC without MULTI");
  }

  @Test
  void reportsItsState() {
    assertThat(call("INFO persistence"))
        .startsWith(protocol == 3 ? "=" : "$")
        .contains("# Persistence\r\nloading:0\r\n")
        .doesNotContain("used_memory");
    long before = Frames.info(client, "total_commands_processed");
    exchange(client, "PING", "SET k v");
    assertThat(Frames.info(client, "total_commands_processed")).isEqualTo(before + 4);
    assertThat(Frames.info(client, "used_memory")).isPositive();
  }

  @Test
  void runsATransactionAtExecAndGoesOnAfterAnError() {
    assertThat(queue("INCRBY n 3", "SADD n m", "EXPIRE n 60"))
        .containsExactly(OK, QUEUED, QUEUED, QUEUED);
    assertThat(ORIGINS.connect(kind, protocol).call("GET", "n")).isEqualTo(nil());
    String wrongType = error("WRONGTYPE Operation against a key holding the wrong kind of value");
    expect("EXEC", array(integer(3), wrongType, integer(1)));
    expectError("EXEC", "ERR EXEC without MULTI");
  }

  @Test
  void runsNothingOfADiscardedOrFaultyTransaction() {
    queue("SET k v");
    expect("DISCARD", OK);
    expectError("DISCARD", "ERR DISCARD without MULTI");
    for (String faulty : List.of("GET", "NOSUCH")) {
      assertThat(queue(faulty, "SET k v")).endsWith(QUEUED);
      expectError("EXEC", "EXECABORT Transaction discarded because of previous errors.");
    }
    queue("SET k v");
    expectError(
        "EXEC now",
        "EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command");
    expect("EXISTS k", 0);
  }

  @Test
  void staysOpenAfterAnUnknownCommand() {
    assertThat(call("no\r\nsuch")).startsWith("-ERR unknown command 'no  such'");
    assertThat(call("client|id x")).startsWith("-ERR unknown command");
    assertThat(call("CLIENT nosuch")).startsWith("-ERR unknown subcommand 'nosuch'");
    expectError("CLIENT", "ERR wrong number of arguments for 'client' command");
    expectError("CLIENT ID 1", "ERR wrong number of arguments for 'client|id' command");
  }

  @Test
  void readsInlineCommandsAndSkipsEmptyOnes() {
    client.sendRaw("\r\n*0\r\nSET k \"a b\"\r\nGET k\n");
    assertThat(List.of(client.read(), client.read())).containsExactly(OK, bulk("a b"));
  }

  @Test
  void answersWhatCameBeforeTheEndOfInput() throws IOException {
    client.sendRaw("PING\r\n*2\r\n$3\r\nGET");
    client.socket().shutdownOutput();
    assertThat(client.read()).isEqualTo(PONG);
    assertThat(client.isClosedByServer()).isTrue();
  }

  @Test
  void closesOnQuit() {
    assertClosesAfter("QUIT\r\n", OK);
  }

  @Test
  void closesOnMalformedInput() {
    assertClosesAfter(
        "PING\r\n*1\r\n$x\r\n", PONG, error("ERR Protocol error: invalid bulk length"));
  }

  @Test
  void closesOnHttp() {
    assertClosesAfter("POST / HTTP/1.1\r\n");
    assertClosesAfter("Host: localhost\r\n");
  }

  private void assertClosesAfter(String input, String... replies) {
    RawClient doomed = ORIGINS.connect(kind, protocol);
    doomed.sendRaw(input + "SET k v\r\n");
    for (String reply : replies) {
      assertThat(doomed.read()).isEqualTo(reply);
    }
    assertThat(doomed.isClosedByServer()).isTrue();
    expect("EXISTS k", 0);
  }

  private List<String> queue(String... commands) {
    List<String> replies = new ArrayList<>(List.of(call("MULTI")));
    for (String command : commands) {
      replies.add(call(command));
    }
    return replies;
  }
}
