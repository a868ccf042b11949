package dev.heatsink.core.copy;

import dev.heatsink.core.link.Link;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Command;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a copy of a hash expire with its first field, on origins where fields have TTLs. */
final class FieldExpiry {

  private final Loop loop;
  private final Link link;
  private boolean supported;

  FieldExpiry(Loop loop, Link link, boolean mayBeSupported) {
    this.loop = loop;
    this.link = link;
    this.supported = mayBeSupported;
  }

  /**
   * Enqueues what must go ahead of the read itself: asked afterwards, the origin would not mention
   * a field that had expired in between.
   */
  void askBefore(Copy copy, @Nullable Command read) {
    if (!supported) {
      return;
    }
    if (copy.kind.fields() == ReadKind.Fields.ALL) {
      ByteBuf out = begin(link.enqueue((_, reply) -> listed(copy, reply)), "HKEYS", 2);
      Resp.writeBulk(out, copy.version.entry.key.bytes());
      copy.version.entry.credit(-Credit.COMMAND);
    } else if (copy.kind.fields() == ReadKind.Fields.NAMED && read != null) {
      ask(copy, IntStream.range(2, read.count()).mapToObj(read::bytes).toList());
    }
  }

  /**
   * Returns whether a read's reply shows any of these fields. In a field's last millisecond, HPTTL
   * calls it absent while reads still find it.
   */
  static boolean showsAny(Reply reply, BitSet fields) {
    List<Reply> values = reply.type() == '*' ? reply.elements() : List.of(reply);
    return fields.stream()
        .anyMatch(field ->
            field >= values.size()
                || !(values.get(field).isNil() || values.get(field).integer() == 0));
  }

  private void listed(Copy copy, Reply fields) {
    List<byte[]> names = fields.elements().stream().map(Reply::bytes).toList();
    if (fields.isError()) {
      copy.expireBy(0);
    } else if (!names.isEmpty()) {
      ask(copy, names);
      copy.provenBy(link.enqueued());
    }
  }

  private void ask(Copy copy, List<byte[]> fields) {
    long sentAt = loop.now();
    ByteBuf out = link.enqueue((_, reply) -> answered(copy, sentAt, reply));
    Resp.writeBulk(begin(out, "HPTTL", 4 + fields.size()), copy.version.entry.key.bytes());
    Resp.writeBulk(out, "FIELDS");
    Resp.writeBulk(out, Integer.toString(fields.size()));
    fields.forEach(field -> Resp.writeBulk(out, field));
    copy.version.entry.credit(-Credit.COMMAND);
  }

  private void answered(Copy copy, long sentAt, Reply ttls) {
    if (ttls.isError("ERR unknown command")) {
      supported = false;
    } else if (ttls.isError()) {
      copy.expireBy(0);
    }
    List<Reply> all = ttls.elements();
    for (int field = 0; field < all.size(); field++) {
      long ttl = all.get(field).integer();
      if (ttl != Ttl.ABSENT) {
        copy.expireBy(Ttl.deadline(sentAt, ttl));
      } else if (copy.kind.fields() == ReadKind.Fields.ALL) {
        copy.expireBy(0);
      } else {
        copy.expectAbsent(field);
      }
    }
  }

  private static ByteBuf begin(ByteBuf out, String name, int count) {
    Resp.writeNumber(out, '*', count);
    Resp.writeBulk(out, name);
    return out;
  }
}
