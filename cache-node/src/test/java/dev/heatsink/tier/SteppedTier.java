package dev.heatsink.tier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.LinkException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.route.HashSlot;
import dev.heatsink.heat.KeyHint;
import dev.heatsink.heat.Work;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.testkit.RawClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Members on a real origin whose rounds run one at a time, on a clock that the test moves. */
final class SteppedTier implements AutoCloseable {
  final List<Member> running = new ArrayList<>();
  private final List<RawClient> links = new ArrayList<>();
  private final int originPort;
  private long now;

  SteppedTier(int originPort) {
    this.originPort = originPort;
  }

  RawClient connect() {
    RawClient link = RawClient.connect(originPort);
    links.add(link);
    link.call("HELLO", "3");
    return link;
  }

  /** Starts a member whose cluster port is 10,000 above its port. */
  Member start(int port) {
    return start("default", Listing.of("127.0.0.1", port, 10_000 + port, "", 1));
  }

  Member start(String tier, Listing listing) {
    Member member = new Member(tier, listing);
    running.add(member);
    member.tick();
    return member;
  }

  void rounds(int count) {
    for (int round = 0; round < count; round++) {
      pass(Tier.ROUND_MILLIS);
      running.forEach(Member::tick);
    }
  }

  /** Runs rounds until every join, drain and period of grace must be over. */
  void settle() {
    rounds(20);
  }

  /** Runs rounds until the condition holds, and returns the milliseconds that this stood for. */
  long until(BooleanSupplier condition) {
    long start = now;
    while (!condition.getAsBoolean()) {
      assertThat(now - start).as("milliseconds waited").isLessThan(60_000);
      rounds(1);
    }
    return now - start;
  }

  void pass(long millis) {
    now += millis;
  }

  @Override
  public void close() {
    links.forEach(RawClient::close);
  }

  final class Member implements Housekeeping, Tier.Host {
    final Listing listing;
    final Tier tier;
    final RawClient link = connect();
    final List<String> replies = new ArrayList<>();
    final List<KeyHint> expected = new ArrayList<>();
    Work work = Work.sum(List.of());
    ClusterView view;
    boolean cutOff;
    boolean askedToDrain;

    /** Runs once, just before this member's next attempt to change the directory. */
    Runnable beforeChange = () -> {};

    private Member(String name, Listing listing) {
      this.listing = listing;
      long clockError = 7_777_777L * links.size();
      tier = new Tier(name, listing, this, this, () -> now + clockError);
    }

    void tick() {
      tier.tick(work).join();
    }

    void setWork(Duration busy, int slot, long requests, List<KeyHint> hotKeys) {
      long[] bySlot = new long[HashSlot.COUNT];
      bySlot[slot] = requests;
      work = new Work(busy, bySlot, new long[HashSlot.COUNT], hotKeys);
    }

    void kill() {
      running.remove(this);
    }

    boolean leads() {
      return tier.status().leader().equals(listing.id());
    }

    List<Integer> slotCounts() {
      return tier.status().nodes().stream().map(RingStatus.Row::slots).toList();
    }

    @Override
    public CompletableFuture<Reply> ask(byte[] command) {
      if (cutOff) {
        return CompletableFuture.failedFuture(new LinkException(Reply.error("ERR cut off")));
      }
      String frame = new String(command, ISO_8859_1);
      if (frame.contains("\"members\"")) {
        Runnable rival = beforeChange;
        beforeChange = () -> {};
        rival.run();
      }
      link.sendRaw(frame);
      String reply = link.read();
      replies.add(reply);
      return CompletableFuture.completedFuture(Reply.of(reply.getBytes(ISO_8859_1)));
    }

    @Override
    public void show(ClusterView next) {
      view = next;
    }

    @Override
    public void expect(List<KeyHint> keys) {
      expected.addAll(keys);
    }

    @Override
    public void drain() {
      askedToDrain = true;
    }
  }
}
