package dev.heatsink.session;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.command.CommandTable;
import dev.heatsink.command.Spec;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.heat.Warmth;
import dev.heatsink.origin.SharedLink;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A connection without a socket, which records when each request arrived and what it got. */
final class ModelClient implements Client {
  private static final CommandTable COMMANDS = new CommandTable();

  record Request(List<String> command, long time, int step) {
    List<Integer> keys() {
      int count = command.getFirst().equals("MGET") ? command.size() - 1 : 1;
      return command.stream().skip(1).limit(count).map(Integer::valueOf).toList();
    }

    boolean writes() {
      return List.of("INCR", "EVAL").contains(command.getFirst());
    }
  }

  record Answer(Request request, List<Long> values, int step) {}

  final List<Request> requests = new ArrayList<>();
  final List<Answer> answers = new ArrayList<>();

  private final Loop loop;
  private final ModelOrigin origin;
  private final Sequencer sequencer;
  private final BooleanSupplier fallsBehind;
  private final ByteBuf out = Unpooled.buffer();
  private int cursor;

  ModelClient(
      Loop loop, SharedLink link, Warmth warmth, ModelOrigin origin, BooleanSupplier fallsBehind) {
    this.loop = loop;
    this.origin = origin;
    this.fallsBehind = fallsBehind;
    sequencer = new Sequencer(loop, link, warmth, this);
  }

  void send(List<List<String>> commands) {
    long now = loop.tick();
    commands.forEach(command -> requests.add(new Request(command, now, origin.step())));
    sequencer.onArrival();
    resume();
  }

  int unanswered() {
    return requests.size() - answers.size();
  }

  @Override
  public void resume() {
    CommandParser parser = new CommandParser();
    for (; cursor < requests.size(); cursor++) {
      byte[] frame = Resp.command(requests.get(cursor).command());
      parser.parse(frame, 0, frame.length);
      if (!sequencer.submit(parser.command(), COMMANDS.find(parser.command()), cursor)) {
        return;
      }
    }
  }

  @Override
  public void answered(long start, Spec spec, int replyBytes) {
    assertThat(start).as("the request answered next").isEqualTo(answers.size());
    List<Long> values =
        out.toString(US_ASCII)
            .lines()
            .filter(line -> !line.startsWith("*") && !line.startsWith("$"))
            .map(line -> Long.valueOf(line.replace(":", "")))
            .toList();
    out.clear();
    answers.add(new Answer(requests.get((int) start), values, origin.step()));
  }

  @Override
  public ByteBuf out() {
    return out;
  }

  @Override
  public boolean speaksResp3() {
    return true;
  }

  @Override
  public boolean isFarBehind() {
    return fallsBehind.getAsBoolean();
  }

  @Override
  public long received() {
    return requests.size();
  }

  @Override
  public void rewindTo(long start) {
    cursor = (int) start;
  }

  @Override
  public void close() {
    throw new AssertionError("the sequencer has no reason to hang up");
  }
}
