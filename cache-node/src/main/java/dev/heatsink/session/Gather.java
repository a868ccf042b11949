package dev.heatsink.session;

import dev.heatsink.core.copy.Copy;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.resp.Shape;
import io.netty.buffer.ByteBuf;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An MGET whose keys are answered partly by copies, each of an MGET of that one key, and partly by
 * an MGET of the rest. All are judged at one place, so the reply is one moment's.
 */
final class Gather {
  private final @Nullable Copy[] copies;
  private int copied;

  Gather(int keys) {
    copies = new Copy[keys];
  }

  void set(int key, Copy copy) {
    copies[key] = copy;
    copied++;
  }

  @Nullable Copy get(int key) {
    return copies[key];
  }

  boolean isWhole() {
    return copied == copies.length;
  }

  boolean isEmpty() {
    return copied == 0;
  }

  /** Leaves to the origin the keys whose copies are known to end before {@code place}. */
  void dropThoseEndingBefore(long place) {
    for (int key = 0; key < copies.length && copied > 0; key++) {
      Copy copy = copies[key];
      if (copy != null && !copy.mayReach(place)) {
        copies[key] = null;
        copied--;
      }
    }
  }

  /** Writes an MGET of the keys that have no copy. */
  void writeRest(Command mget, ByteBuf out) {
    Resp.writeNumber(out, '*', 1L + copies.length - copied);
    mget.writeArgument(out, 0);
    for (int key = 0; key < copies.length; key++) {
      if (copies[key] == null) {
        mget.writeArgument(out, key + 1);
      }
    }
  }

  /** Returns a copy that turns out not to serve, or null if all do. */
  @Nullable Copy firstUnusableAt(long place, long now) {
    for (Copy copy : copies) {
      if (copy != null && (!copy.usableAt(place, now) || copy.reply(true).isError())) {
        return copy;
      }
    }
    return null;
  }

  /** Writes the reply, given the elements of the reply to {@link #writeRest}. */
  void writeReply(List<Reply> rest, boolean resp3, ByteBuf out) {
    Iterator<Reply> fetched = rest.iterator();
    Resp.writeNumber(out, '*', copies.length);
    for (Copy copy : copies) {
      if (copy == null) {
        Shape.PLAIN.write(fetched.next(), resp3, out);
      } else {
        copy.reply(resp3).writeElementsTo(out);
      }
    }
  }
}
