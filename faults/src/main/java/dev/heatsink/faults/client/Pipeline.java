package dev.heatsink.faults.client;

import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Result;
import dev.heatsink.testkit.RawClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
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
  private static final String MARK = "~";
  private static final Pattern ELEMENT = Pattern.compile("(?=[$_])");

  private final RawClient client;
  private final String session;
  private final Pattern refusal;
  private boolean troubled;
  private boolean overdue;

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
  static Pipeline toPrimary(int port, String session) {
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
      giveUp(broken);
    }
  }

  String session() {
    return session;
  }

  /** Returns whether it is broken, or its server has sent it elsewhere. */
  boolean isTroubled() {
    return troubled;
  }

  /** Returns whether it has stopped waiting for replies, with the connection still open. */
  boolean isOverdue() {
    return overdue;
  }

  /** Fails unless the server answers all that it was sent, or hangs up. Replies are discarded. */
  void awaitAnswers(Duration patience) {
    try {
      client.socket().setSoTimeout((int) patience.toMillis());
      client.sendRaw(RawClient.encode(List.of("ECHO", MARK)));
      InputStream replies = client.socket().getInputStream();
      int next;
      do {
        next = replies.read();
      } while (next >= 0 && next != MARK.charAt(0));
    } catch (SocketTimeoutException silence) {
      throw new IllegalStateException(session + " is neither answered nor closed", silence);
    } catch (IOException | UncheckedIOException reset) {
      // That is a way of hanging up.
    }
  }

  /** Sends the calls in one write, and returns a result for each. */
  public List<Result> send(List<Call> calls) {
    List<List<Call>> commands = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      if (i == 0 || !calls.get(i).isOneCommandWith(calls.get(i - 1))) {
        commands.add(new ArrayList<>());
      }
      commands.getLast().add(calls.get(i));
    }
    StringBuilder bytes = new StringBuilder();
    commands.forEach(command -> bytes.append(RawClient.encode(words(command))));
    List<Result> results = new ArrayList<>();
    try {
      client.sendRaw(bytes.toString());
      commands.forEach(command -> results.addAll(results(command, client.read())));
    } catch (UncheckedIOException broken) {
      giveUp(broken);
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

  private void giveUp(UncheckedIOException failure) {
    troubled = true;
    overdue = failure.getCause() instanceof SocketTimeoutException;
  }

  private static List<String> words(List<Call> command) {
    if (command.size() == 1) {
      return Commands.of(command.getFirst());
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
        case INCREMENT ->
            Result.done(
                call.cell().kind() == Cell.Kind.BOARD
                    ? Commands.value(call.cell(), reply)
                    : Long.parseLong(reply.substring(1).strip()));
        case ADD -> throw new IllegalArgumentException("only the SDK adds without a reply");
      };
    } catch (NumberFormatException nonsense) {
      return Result.garbled(call, reply);
    }
  }
}
