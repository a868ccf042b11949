package dev.heatsink.limit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.testkit.RawClient;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The window of one connection, as its admission gives it, with a delay of one second. */
class WindowTest implements Admission.Applicant {
  private static final int USUAL = 1024;
  private static final CommandTable COMMANDS = new CommandTable();

  private long now = Duration.ofDays(1).toNanos();
  private final Loop loop = new Loop(new EmbeddedChannel().eventLoop(), () -> now);
  private Admission admission = admission(Limits.DEFAULT.withOverloadDelay(Duration.ofSeconds(1)));
  private long last;
  private long received;

  @Test
  void itDoublesWhileItIsFullAndRepliesArePrompt() {
    for (int expected = 16; expected <= USUAL; expected *= 2) {
      assertThat(window()).isEqualTo(expected);
      roundTrip(expected, 100);
    }
    roundTrip(1, 1);
    assertThat(window()).isEqualTo(USUAL);
  }

  @Test
  void itDoesNotGrowUnused() {
    for (int i = 0; i < 20; i++) {
      roundTrip(1, 1);
    }
    assertThat(window()).isEqualTo(16);
  }

  @Test
  void itClosesBeforeALateReplyComesAndThenGrowsAnew() {
    roundTrip(500, 1);
    send(1, "GET", "k");
    pass(101);
    assertThat(window()).isEqualTo(Window.LEAST);
    admission.answered(last);
    assertThat(window()).isEqualTo(Window.LEAST);
    roundTrip(Window.LEAST, 1);
    assertThat(window()).isEqualTo(2 * Window.LEAST);
  }

  @Test
  void aBlockedCommandIsNotLate() {
    roundTrip(500, 1);
    send(1, "BLPOP", "k", "0");
    pass(5000);
    admission.answered(last);
    assertThat(window()).isEqualTo(1000);
  }

  @Test
  void byDefaultThereIsNone() {
    admission = admission(Limits.DEFAULT);
    roundTrip(1, 5000);
    assertThat(window()).isEqualTo(USUAL);
  }

  private Admission admission(Limits limits) {
    return new Allowances(limits).on(loop, 1).admission(this);
  }

  private int window() {
    return admission.window(USUAL);
  }

  private void roundTrip(int requests, int millis) {
    send(requests, "GET", "k");
    pass(millis);
    admission.answered(last);
  }

  private void send(int times, String... words) {
    byte[] frame = RawClient.encode(List.of(words)).getBytes(US_ASCII);
    CommandParser parser = new CommandParser();
    parser.parse(frame, 0, frame.length);
    for (int i = 0; i < times; i++) {
      last = received;
      received += frame.length;
      assertThat(admission.admits(parser.command(), COMMANDS.find(parser.command()), last))
          .isTrue();
    }
  }

  private void pass(int millis) {
    now += Duration.ofMillis(millis).toNanos();
    loop.tick();
  }

  @Override
  public Identity payer() {
    return Identity.ANONYMOUS;
  }

  @Override
  public long received() {
    return received;
  }

  @Override
  public void resume() {}
}
