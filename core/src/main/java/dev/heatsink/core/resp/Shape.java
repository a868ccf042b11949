package dev.heatsink.core.resp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/**
 * Turns a RESP3 reply into the one that Redis gives in RESP2. Mostly only the type marks change;
 * each constant names what else does for some commands.
 */
public enum Shape {
  PLAIN,

  /** A null is a null array, not a null string. */
  NULL_ARRAY,

  /** An array of pairs, such as members with their scores, is one flat array. */
  PAIRS;

  /** Writes a RESP3 reply in the client's protocol. */
  public void write(Reply reply, boolean resp3, ByteBuf out) {
    if (resp3 || isSameInBoth(reply)) {
      reply.writeTo(out);
    } else {
      writeResp2(reply.data, reply.from, reply.to, out);
    }
  }

  /** Returns the reply in RESP2: itself, if that is no different. */
  public Reply toResp2(Reply reply) {
    if (isSameInBoth(reply)) {
      return reply;
    }
    ByteBuf out = Unpooled.buffer(reply.size() + 16);
    write(reply, false, out);
    return Reply.of(ByteBufUtil.getBytes(out));
  }

  private boolean isSameInBoth(Reply reply) {
    char type = reply.type();
    return type == '$'
        || type == '+'
        || type == ':'
        || type == '-'
        || (reply.inResp2 && this != PAIRS);
  }

  private void writeResp2(byte[] data, int from, int to, ByteBuf out) {
    int unchangedFrom = from;
    int next;
    for (int at = from; at < to; at = next) {
      int lineEnd = Resp.indexOf(data, at, to, '\r');
      next = lineEnd + 2 + (int) FrameScanner.payloadBytes(data, at, lineEnd);
      byte type = data[at];
      if (type == '$' || type == ':' || type == '+' || (type == '*' && this != PAIRS)) {
        continue;
      }
      out.writeBytes(data, unchangedFrom, at - unchangedFrom);
      unchangedFrom = next;
      switch (type) {
        case '_' -> Resp.writeNumber(out, this == NULL_ARRAY && at == from ? '*' : '$', -1);
        case '#' -> Resp.writeNumber(out, ':', data[at + 1] == 't' ? 1 : 0);
        case ',', '(' -> Resp.writeBulk(out, data, at + 1, lineEnd - at - 1);
        case '=' -> {
          int text = lineEnd + 2 + FrameScanner.VERBATIM_FORMAT_BYTES;
          Resp.writeBulk(out, data, text, next - 2 - text);
        }
        case '~' -> Resp.writeNumber(out, '*', FrameScanner.size(data, at, lineEnd));
        case '%' -> Resp.writeNumber(out, '*', 2 * FrameScanner.size(data, at, lineEnd));
        case '*' -> {
          if (at == from) { // the pairs' own headers are left out
            int perElement = next < to && data[next] == '*' ? 2 : 1;
            Resp.writeNumber(out, '*', perElement * FrameScanner.size(data, at, lineEnd));
          }
        }
        default -> unchangedFrom = at;
      }
    }
    out.writeBytes(data, unchangedFrom, to - unchangedFrom);
  }
}
