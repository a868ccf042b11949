package dev.heatsink.limit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.command.CommandTable;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.CommandParser;
import dev.heatsink.testkit.RawClient;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Connections in front of an origin that takes so many requests from each in every step. */
class AdmissionTest {
  private static final int STEP_MILLIS = 50;
  private static final int STEPS_PER_SECOND = 1000 / STEP_MILLIS;
  private static final CommandTable COMMANDS = new CommandTable();

  private long now = Duration.ofDays(1).toNanos();
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Loop loop = new Loop(channel.eventLoop(), () -> now);
  private final Map<String, Integer> refused = new TreeMap<>();
  private Limiter limiter =
      new Allowances(Limits.DEFAULT.withOverloadDelay(Duration.ofSeconds(1))).on(loop, 1);

  @Test
  void atTenTimesItsCapacityTheHeaviestIsRefusedAndTheQueueIsShortUntilItEnds() {
    List<Peer> peers = peers(16);
    run(peers, 8, peer -> peer.send(98, "heavy:k").send(2, "light:k"));
    assertThat(refused).containsOnlyKeys("heavy:k");
    assertThat(loop.counters().refusals).isEqualTo((long) refused.get("heavy:k"));
    assertThat(peers).allMatch(peer -> peer.waiting.size() <= 2000, "a second's worth");
    assertThat(peers).allMatch(peer -> peer.admitted.size() > 1200, "most of the capacity is used");

    run(peers, 3, _ -> {});
    refused.clear();
    run(peers, 2, peer -> peer.send(10, "heavy:k"));
    assertThat(refused).isEmpty();
  }

  @Test
  void deepClosedLoopsAreNotRefused() {
    run(peers(50), 5, peer -> peer.send(150 - peer.waiting.size(), "k"));
    assertThat(refused).isEmpty();
  }

  @Test
  void aFewBulkLoadsAreNotRefusedHoweverLongTheyTake() {
    List<Peer> peers = peers(15);
    peers.forEach(peer -> peer.send(2000, "k"));
    run(peers, 5, _ -> {});
    assertThat(refused).isEmpty();
  }

  @Test
  void aStallIsNoOverload() {
    List<Peer> peers = peers(50);
    for (int stall = 0; stall < 3; stall++) {
      peers.forEach(peer -> peer.send(50, "k").resume());
      pass(3000);
      run(peers, 1, _ -> {});
    }
    assertThat(refused).isEmpty();
    assertThat(peers).allMatch(peer -> peer.waiting.isEmpty());
  }

  @Test
  void aConnectionGivesWayAfterItsTurn() {
    Peer peer = new Peer().send(1500, "k");
    peer.room = Integer.MAX_VALUE;
    peer.resume();
    assertThat(peer.waiting).hasSize(1500 - Admission.MOST_PER_TURN);
    pass(0);
    assertThat(peer.waiting).isEmpty();
  }

  @Test
  void aFloodIsRefusedAtAPaceAndInTurnsWhileOthersGoAhead() {
    limiter = new Allowances(Limits.DEFAULT.withRate(Tenant.parse("t:"), 5)).on(loop, 1);
    List<Peer> flood = peers(2);
    flood.forEach(peer -> peer.send(500, "t:k").resume());
    assertThat(refused).containsEntry("t:k", Pacer.REFUSALS_PER_STEP);
    assertThat(flood).noneMatch(peer -> peer.reading);

    Peer other = new Peer().send(5, "k");
    other.resume();
    assertThat(other.waiting).isEmpty();

    pass(1);
    pass(1);
    assertThat(refused).containsEntry("t:k", 3 * Pacer.REFUSALS_PER_STEP);
    assertThat(flood.get(1).waiting).hasSize(500 - Pacer.REFUSALS_PER_STEP);
  }

  @Test
  void seatsComeBackInOrderAndARefusedRequestKeepsNone() {
    Limits limits =
        Limits.DEFAULT
            .withInFlight(Tenant.parse("@default"), 7)
            .withInFlight(Tenant.parse(""), 9)
            .withRate(Tenant.parse("t:"), 1);
    limiter = new Allowances(limits).on(loop, 1);
    Peer peer = new Peer();
    peer.room = Integer.MAX_VALUE;
    peer.send(3, "t:k").resume();
    peer.admission.answered(0);
    peer.send(8, "k").resume();
    assertThat(refused).isEqualTo(Map.of("t:k", 2, "k", 1));

    peer.admission.answered(peer.admitted.get(3));
    peer.send(4, "a").resume();
    assertThat(refused).containsEntry("a", 1);
    peer.admission.close();
    new Peer().send(8, "b").resume();
    assertThat(refused).containsEntry("b", 1);
  }

  private interface Habit {
    void sendOn(Peer peer);
  }

  private List<Peer> peers(int count) {
    channel.freezeTime();
    return Stream.generate(Peer::new).limit(count).toList();
  }

  private void run(List<Peer> peers, int seconds, Habit habit) {
    for (int step = 0; step < seconds * STEPS_PER_SECOND; step++) {
      for (Peer peer : peers) {
        habit.sendOn(peer);
        peer.room = Peer.ROOM;
        peer.resume();
      }
      pass(STEP_MILLIS);
    }
  }

  private void pass(int millis) {
    now += TimeUnit.MILLISECONDS.toNanos(millis);
    loop.tick();
    channel.advanceTimeBy(millis, TimeUnit.MILLISECONDS);
    channel.runScheduledPendingTasks();
  }

  private final class Peer implements Admission.Applicant {
    static final int ROOM = 10;

    final Admission admission = limiter.admission(this);
    final Queue<Command> waiting = new ArrayDeque<>();
    final List<Long> admitted = new ArrayList<>();
    int room = ROOM;
    boolean reading;
    private long cursor;
    private long received;

    Peer send(int times, String key) {
      byte[] frame = RawClient.encode(List.of("GET", key)).getBytes(US_ASCII);
      CommandParser parser = new CommandParser();
      parser.parse(frame, 0, frame.length);
      Stream.generate(parser::command).limit(times).forEach(waiting::add);
      received += (long) times * frame.length;
      return this;
    }

    @Override
    public void resume() {
      for (Command next = waiting.peek(); next != null && offer(next); next = waiting.peek()) {
        cursor += waiting.remove().size();
      }
      reading = admission.rest(waiting.isEmpty(), false);
    }

    private boolean offer(Command command) {
      if (admission.admits(command, COMMANDS.find(command), cursor)) {
        return room-- > 0 && admitted.add(cursor);
      }
      return admission.refusal() != null && refused.merge(command.text(1), 1, Integer::sum) > 0;
    }

    @Override
    public Identity payer() {
      return Identity.ANONYMOUS;
    }

    @Override
    public long received() {
      return received;
    }
  }
}
