package dev.heatsink.node;

import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nothing that a web page can have a browser send runs as a command. */
class BrowserIntegrationTest {
  private static final String REST = "\r\nHost: page.example\r\n\r\nDEL /k\r\n";

  @AutoClose private final Front front = new Front("embedded", node -> node.clusterPort(0));

  @Test
  void whateverTheMethodOrProtocolNothingRuns() {
    RawClient client = front.connect();
    Wire.run(client, "SET /k v");

    for (int port : List.of(front.node.port(), front.node.clusterPort())) {
      for (String start :
          List.of(
              "POST / HTTP/1.1",
              "GET / HTTP/1.1",
              "DEL /k HTTP/1.1",
              "SUBSCRIBE / HTTP/1.1",
              "DEL /k?" + "x".repeat(60_000) + " HTTP/1.1",
              "\u0016\u0003\u0001 ticket\r\nDEL /k",
              "\u0000\u0003 user\r\nDEL /k")) {
        RawClient browser = front.closedWithNode(RawClient.connect(port));
        browser.sendRaw(start.substring(0, 1));
        call(client, "PING"); // the first byte has arrived alone
        browser.sendRaw(start.substring(1) + REST);
        assertThat(browser.isClosedByServer()).as("%.20s", start).isTrue();
      }
    }
    assertThat(call(client, "GET /k")).isEqualTo(bulk("v"));
  }

  @Test
  void inlineCommandsStillWork() {
    RawClient client = front.connect();
    client.sendRaw("SET /path " + "x".repeat(10_000) + "\r\n");
    assertThat(client.read()).isEqualTo(OK);

    client.sendRaw("SET version HTTP/1.1\r\nGET version\n");

    assertThat(Wire.read(client, 2)).containsExactly(OK, bulk("HTTP/1.1"));
  }
}
