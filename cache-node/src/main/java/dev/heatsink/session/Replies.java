package dev.heatsink.session;

import dev.heatsink.core.combine.Caller;
import dev.heatsink.core.copy.Copy;
import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.link.Relay;
import dev.heatsink.core.link.Watcher;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.session.Slots.Slot;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Objects;

/**
 * The second half of the {@link Sequencer}: answers its slots in order as the link reaches their
 * places. A reply is written straight to the client, because every slot before it has a place that
 * is no later.
 *
 * <p>If a copy turns out to be outdated at its place, that read and all behind it are submitted
 * again. No write is among them, as the sequencer holds writes back.
 *
 * <p>The link cannot wait for a client that is far behind with reading. If only reads are in
 * flight, their replies are dropped, and they are submitted again once it has caught up.
 */
final class Replies implements Caller, Relay, Watcher {
  private final Loop loop;
  private final Link link;
  private final Client client;
  private final Slots slots;
  private final Patience patience;
  private long abandonedThrough;
  private long lastWrite = -1;
  private boolean watching;
  private boolean amidReply;
  private boolean worthResuming;

  Replies(Loop loop, Link link, Client client, Slots slots, Patience patience) {
    this.loop = loop;
    this.link = link;
    this.client = client;
    this.slots = slots;
    this.patience = patience;
  }

  /** Returns the last position whose reply, if it was for this client, is no longer wanted. */
  long abandonedThrough() {
    return abandonedThrough;
  }

  /** Notes the start of a request that must never be sent again. */
  void noteWrite(long start) {
    lastWrite = start;
  }

  /** Sees to it that the slots are looked at when the link moves on. */
  void watch() {
    if (!watching) {
      watching = true;
      link.watch(this);
    }
  }

  /** Has the client resumed when the link moves on, even if nothing of its own is answered. */
  void resumeOnProgress() {
    worthResuming = true;
    watch();
  }

  /** Answers the slots at the front that need no reply of their own and have reached a place. */
  void answerFromCopies() {
    while (!slots.isEmpty() && !slots.first().forwarded && slots.first().place <= link.answered()) {
      Slot slot = slots.first();
      Copy copy = slot.copy;
      if (copy == null) {
        answerGather(slot, List.of());
      } else if (slot.tentative && !copy.usableAt(slot.place, loop.now())) {
        sendAgain(copy);
      } else {
        Reply reply = copy.reply(client.speaksResp3());
        reply.writeTo(client.out());
        finish(reply.size());
      }
    }
  }

  @Override
  public void onReply(long position, Reply reply) {
    if (!reach(position)) {
      return;
    }
    Slot slot = slots.first();
    if (slot.gather != null && !reply.isError()) {
      answerGather(slot, reply.elements());
    } else {
      slot.spec.shape().write(reply, client.speaksResp3(), client.out());
      finish(reply.size());
    }
  }

  @Override
  public boolean takesPieces() {
    return client.takesPieces();
  }

  @Override
  public void onPiece(long position, ByteBuf piece, int size, boolean last) {
    if (reach(position)) {
      amidReply = true; // also if this throws
      client.relay(piece, last);
      amidReply = !last;
      worthResuming = true;
      if (last) {
        finish(size);
      }
    }
  }

  @Override
  public void onInteger(long position, long value) {
    if (reach(position)) {
      ByteBuf out = client.out();
      int before = out.writerIndex();
      Resp.writeNumber(out, ':', value);
      finish(out.writerIndex() - before);
    }
  }

  @Override
  public void onRefused(long position) {
    if (reach(position)) {
      patience.goDirectUntil(slots.lastStart() + 1);
      rewind();
    }
  }

  @Override
  public void onProgress() {
    watching = false;
    answerFromCopies();
    if (!slots.isEmpty()) {
      watch();
    }
    if (worthResuming) {
      worthResuming = false;
      client.resume();
    }
  }

  @Override
  public void onLost(Reply error) {
    if (amidReply) { // an error would be taken for the rest of the value
      client.close();
    }
    while (!slots.isEmpty()) {
      error.writeTo(client.out());
      finish(error.size());
    }
    client.resume();
  }

  /** Brings the slot for {@code position} to the front, and returns false if it was abandoned. */
  private boolean reach(long position) {
    if (position > abandonedThrough) {
      answerFromCopies();
    }
    return position > abandonedThrough;
  }

  private void answerGather(Slot slot, List<Reply> rest) {
    Gather gather = Objects.requireNonNull(slot.gather);
    Copy unusable = slot.tentative ? gather.firstUnusableAt(slot.place, loop.now()) : null;
    if (unusable != null) {
      sendAgain(unusable);
      return;
    }
    ByteBuf out = client.out();
    int before = out.writerIndex();
    gather.writeReply(rest, client.speaksResp3(), out);
    finish(out.writerIndex() - before);
  }

  private void finish(int replyBytes) {
    Slot slot = slots.first();
    slots.removeFirst();
    worthResuming = true;
    client.answered(slot.start, slot.spec, replyBytes);
    if (client.isFarBehind()
        && !slots.isEmpty()
        && slots.first().start > lastWrite
        && link.isOpen()) {
      rewind();
    }
  }

  private void sendAgain(Copy outdated) {
    outdated.disappointed();
    patience.retries(slots.first().start, slots.lastStart() + 1);
    rewind();
  }

  private void rewind() {
    loop.counters().resends += slots.size();
    client.rewindTo(slots.first().start);
    slots.clear();
    abandonedThrough = link.enqueued();
    worthResuming = true;
  }
}
