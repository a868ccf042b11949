package dev.heatsink.faults.client;

import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Result;
import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One plain connection, which is one session. One thread owns it. */
public final class Pipeline implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 4000;
  private static final String UNKNOWN = "may or may not have run";
  private static final Pattern NODE_REFUSAL =
      Pattern.compile("-(ERR Heatsink|TRYAGAIN|CLUSTERDOWN|LOADING) ");
  private static final Pattern ORIGIN_REFUSAL =
      Pattern.compile("-(MOVED|ASK|UNBLOCKED|TRYAGAIN|CLUSTERDOWN|LOADING) ");
  private static final Pattern ELEMENT = Pattern.compile("(?=[$_])");

  private final RawClient client;
  private final String session;
  private final Pattern refusal;
  private boolean troubled;

  private Pipeline(int port, String session, Pattern refusal) {
    this.session = session;
    this.refusal = refusal;
    client = RawClient.connect(port);
    try {
      client.socket().setSoTimeout(TIMEOUT_MILLIS);
    } catch (IOException e) {
      client.close();
      throw new UncheckedIOException(e);
    }
  }

  public static Pipeline toNode(int port, String session) {
    return new Pipeline(port, session, NODE_REFUSAL);
  }

  /** Connects straight to a server of the origin, and fails unless that is a primary. */
  public static Pipeline toPrimary(int port, String session) {
    Pipeline pipeline = new Pipeline(port, session, ORIGIN_REFUSAL);
    try {
      if (!pipeline.client.call("ROLE").startsWith("*3\r\n$6\r\nmaster")) {
        throw new UncheckedIOException(new IOException("port " + port + " has no primary"));
      }
      return pipeline;
    } catch (UncheckedIOException unfit) {
      pipeline.close();
      throw unfit;
    }
  }

  /** Asks for RESP3. If that fails, the replies stay in RESP2. */
  void preferResp3() {
    try {
      client.call("HELLO", "3");
    } catch (UncheckedIOException broken) {
      client.close();
    }
  }

  String session() {
    return session;
  }

  /** Returns whether it is broken, or its server has sent it elsewhere. */
  boolean isTroubled() {
    return troubled;
  }

  /** Sends the calls in one write, and returns a result for each. */
  public List<Result> send(List<Call> calls) {
    List<List<Call>> commands = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      if (i == 0 || !calls.get(i).isOneCommandWith(calls.get(i - 1))) {
        commands.add(new ArrayList<>());
      }
      commands.get(commands.size() - 1).add(calls.get(i));
    }
    StringBuilder bytes = new StringBuilder();
    commands.forEach(command -> bytes.append(RawClient.encode(words(command))));
    List<Result> results = new ArrayList<>();
    try {
      client.sendRaw(bytes.toString());
      commands.forEach(command -> results.addAll(results(command, client.read())));
    } catch (UncheckedIOException broken) {
      troubled = true;
      while (results.size() < calls.size()) {
        results.add(Result.UNKNOWN);
      }
    }
    return results;
  }

  @Override
  public void close() {
    client.close();
  }

  private static List<String> words(List<Call> command) {
    if (command.size() == 1) {
      return Commands.of(command.get(0));
    }
    List<String> words = new ArrayList<>(List.of("MGET"));
    command.forEach(call -> words.add(call.cell().key()));
    return words;
  }

  private List<Result> results(List<Call> command, String reply) {
    String[] parts = reply.startsWith("*") ? ELEMENT.split(reply, -1) : new String[0];
    boolean split = command.size() > 1 && parts.length == command.size() + 1;
    List<Result> results = new ArrayList<>();
    for (Call call : command) {
      results.add(result(call, split ? parts[results.size() + 1] : reply));
    }
    return results;
  }

  private Result result(Call call, String reply) {
    if (reply.contains(UNKNOWN)) {
      return Result.UNKNOWN;
    }
    if (reply.startsWith("-")) {
      troubled |= reply.startsWith("-MOVED");
      return refusal.matcher(reply).lookingAt() ? Result.refused() : Result.garbled(call, reply);
    }
    try {
      return switch (call.verb()) {
        case READ -> Result.done(Commands.value(call.cell(), reply));
        case WRITE -> reply.equals("+OK\r\n") ? Result.done(0) : Result.garbled(call, reply);
        case INCREMENT -> Result.done(Long.parseLong(reply.substring(1).strip()));
        case ADD -> Result.done(0);
      };
    } catch (NumberFormatException nonsense) {
      return Result.garbled(call, reply);
    }
  }
}
