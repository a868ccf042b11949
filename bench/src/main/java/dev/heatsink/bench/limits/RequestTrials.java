package dev.heatsink.bench.limits;

import static dev.heatsink.bench.limits.Lab.MIB;
import static dev.heatsink.bench.limits.Lab.OK;
import static dev.heatsink.bench.limits.Lab.frame;
import static dev.heatsink.bench.limits.Verdict.expect;
import static dev.heatsink.bench.limits.Verdict.expectStart;
import static dev.heatsink.bench.limits.Verdict.require;

import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.testkit.RawClient;
import java.util.concurrent.CompletableFuture;

/** Trials of the limits on what one client sends. */
final class RequestTrials {
  private static final String PROTOCOL_ERROR = "-ERR Protocol error: ";
  private static final String EMPTY_ARGUMENT = RawClient.bulk("");
  private static final int DEPTH = 1000;

  private RequestTrials() {}

  static String size(Lab lab) {
    int most = lab.bytesPerClient();
    refused(lab, "*1\r\n$" + (CommandParser.MAX_ARGUMENT_BYTES + 1) + "\r\n", "invalid bulk");
    refused(lab, "x".repeat((64 << 10) + 1), "too big inline");
    expect(lab.connect().call("SET", "large", Lab.value(most - MIB)), OK);

    String start = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$" + 2 * most + "\r\n";
    RawClient client = lab.connect();
    client.sendRaw(start + "x".repeat(most + 1 - start.length()));
    expectStart(
        client.read(), "-ERR Heatsink: a request, with those ahead of it, has more than " + most);

    // Each leaves one byte behind a large command, which must not keep that command's memory.
    String lingering = frame("ECHO", "x".repeat(most / 2), "one too many") + "*";
    for (int i = 0; i < 16; i++) {
      client = lab.connect();
      client.sendRaw(lingering);
      expectStart(client.read(), "-ERR wrong number");
    }
    return "took %d MiB and refused %d MiB".formatted(most / MIB - 1, 2 * most / MIB);
  }

  static String arguments(Lab lab) {
    refused(lab, "*" + (CommandParser.MAX_ARGUMENTS + 1) + "\r\n", "invalid multibulk");
    int keys = lab.scaled(2_000_000, 200_000);
    String command = "*" + (keys + 1) + "\r\n$6\r\nEXISTS\r\n" + EMPTY_ARGUMENT.repeat(keys);
    RawClient client = lab.connect();
    expect(client.call("SET", "", "v"), OK);
    client.sendRaw(command);
    expect(client.read(), ":" + keys + "\r\n");

    int clients = 40;
    lab.gather(clients).offer(command.substring(0, command.length() - 1));
    return "took %,d arguments, and outlived %d clients that never finished as many"
        .formatted(keys, clients);
  }

  static String nesting(Lab lab) {
    refused(lab, "*1\r\n".repeat(DEPTH), "expected '$'");
    RawClient client = lab.connect();
    String nest = "local t = false for i = 1, ARGV[1] do t = {t} end return t";
    expect(client.call("EVAL", nest, "0", "" + DEPTH), "*1\r\n".repeat(DEPTH) + "$-1\r\n");

    // A status has no length in front of it, so only its end tells how long it is.
    String status = "return {ok = string.rep(string.rep('x', 1024), ARGV[1] / 1024)}";
    int most = lab.bytesPerClient();
    expect(client.call("EVAL", status, "0", "" + most / 4), "+" + "x".repeat(most / 4) + "\r\n");
    expectStart(client.call("EVAL", status, "0", "" + 2 * most), "-ERR Heatsink cannot hold");
    expect(client.call("PING"), Lab.PONG);
    return "passed on a reply %,d deep, and refused a nested command".formatted(DEPTH);
  }

  static String pipeline(Lab lab) {
    int batch = 10_000;
    int batches = lab.scaled(500, 5);
    String requests = (frame("INCR", "n") + frame("GET", "absent")).repeat(batch);
    RawClient client = lab.connect();
    CompletableFuture<?> writer =
        Lab.inBackground(() -> {
          for (int i = 0; i < batches; i++) {
            client.sendRaw(requests);
          }
          return client;
        });
    for (int count = 1; count <= batch * batches; count++) {
      expect(client.read(), ":" + count + "\r\n");
      expect(client.read(), "$-1\r\n");
    }
    writer.join();
    return "answered a pipeline of %,d requests in order".formatted(2 * batch * batches);
  }

  private static void refused(Lab lab, String request, String problem) {
    RawClient client = lab.connect();
    client.sendRaw(request);
    expectStart(client.read(), PROTOCOL_ERROR + problem);
    require(client.isClosedByServer(), "a client stayed connected after a protocol error");
  }
}
