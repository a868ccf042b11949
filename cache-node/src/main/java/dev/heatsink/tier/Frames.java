package dev.heatsink.tier;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the cluster port's replies, whose text is all ASCII. */
final class Frames {
  private Frames() {}

  /** Returns a reply made of lists, maps, numbers and strings. */
  static Reply of(Object value, boolean resp3) {
    return reply(out -> write(out, value, resp3));
  }

  /** Returns text for people, which RESP3 marks as such. */
  static Reply text(String text, boolean resp3) {
    return resp3 ? reply(out -> Resp.writeBulk(out, "txt:" + text), '=') : of(text, false);
  }

  static Reply lines(String... lines) {
    return reply(out -> {
      Resp.writeNumber(out, '*', lines.length);
      for (String line : lines) {
        ByteBufUtil.writeAscii(out, "+" + line + "\r\n");
      }
    });
  }

  private static void write(ByteBuf out, Object value, boolean resp3) {
    switch (value) {
      case List<?> list -> {
        Resp.writeNumber(out, '*', list.size());
        list.forEach(element -> write(out, element, resp3));
      }
      case Map<?, ?> map -> {
        Resp.writeNumber(out, resp3 ? '%' : '*', resp3 ? map.size() : 2L * map.size());
        map.forEach((name, field) -> {
          write(out, name, resp3);
          write(out, field, resp3);
        });
      }
      case Number number -> Resp.writeNumber(out, ':', number.longValue());
      default -> Resp.writeBulk(out, value.toString());
    }
  }

  private static Reply reply(Consumer<ByteBuf> writer, char type) {
    return reply(writer.andThen(out -> out.setByte(0, type)));
  }

  private static Reply reply(Consumer<ByteBuf> writer) {
    ByteBuf out = Unpooled.buffer();
    writer.accept(out);
    return Reply.of(ByteBufUtil.getBytes(out));
  }
}
