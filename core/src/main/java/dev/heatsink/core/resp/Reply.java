package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A view of one whole reply where it lies in an array. A link reuses its view, so whoever wants to
 * keep a reply takes a {@link #copy}.
 */
public final class Reply {
  private static final Reply NULL = of("_\r\n".getBytes(ISO_8859_1));

  byte[] data;
  int from;
  int to;

  /** Whether it is known to hold only types that RESP2 has too. */
  boolean inResp2;

  private Reply(byte[] data, int from, int to) {
    this.data = data;
    this.from = from;
    this.to = to;
  }

  public static Reply of(byte[] frame) {
    return new Reply(frame, 0, frame.length);
  }

  public static Reply error(String message) {
    return of(Resp.error(message));
  }

  public static Reply status(String text) {
    return of(('+' + text + "\r\n").getBytes(ISO_8859_1));
  }

  public static Reply number(long value) {
    return of((":" + value + "\r\n").getBytes(ISO_8859_1));
  }

  /** Returns a bulk string with one byte for each char. */
  public static Reply bulk(String text) {
    return of(("$" + text.length() + "\r\n" + text + "\r\n").getBytes(ISO_8859_1));
  }

  public static Reply array(List<Reply> elements) {
    ByteBuf frame = Unpooled.buffer();
    Resp.writeNumber(frame, '*', elements.size());
    elements.forEach(element -> element.writeTo(frame));
    return of(ByteBufUtil.getBytes(frame));
  }

  /** Returns the null that RESP2 marks with {@code type}. RESP3 has only one. */
  public static Reply nil(char type, boolean resp3) {
    return of((resp3 ? "_\r\n" : type + "-1\r\n").getBytes(ISO_8859_1));
  }

  /** Points this view at another frame. */
  @SuppressWarnings("ReferenceEquality")
  public Reply pointAt(byte[] data, int from, int to) {
    if (this.data != data) { // spares the collector's write barrier
      this.data = data;
    }
    this.from = from;
    this.to = to;
    inResp2 = false;
    return this;
  }

  public Reply copy() {
    Reply copy = of(Arrays.copyOfRange(data, from, to));
    copy.inResp2 = inResp2;
    return copy;
  }

  public char type() {
    return (char) data[from];
  }

  /** Returns the length of the frame. */
  public int size() {
    return to - from;
  }

  public boolean isError() {
    return type() == '-' || type() == '!';
  }

  public boolean isNil() {
    return type() == '_' || ((type() == '$' || type() == '*') && data[from + 1] == '-');
  }

  /** Returns whether this is an error whose text begins with {@code start}. */
  public boolean isError(String start) {
    return isError() && text().startsWith(start);
  }

  /** Returns the value of an integer reply, or {@link Resp#NOT_A_NUMBER} for any other. */
  public long integer() {
    return type() == ':' ? Resp.parseLong(data, from + 1, to - 2) : Resp.NOT_A_NUMBER;
  }

  /** Returns the content of a string, error or number. */
  public byte[] bytes() {
    int lineEnd = lineEnd();
    boolean hasPayload = FrameScanner.payloadBytes(data, from, lineEnd) > 0;
    return Arrays.copyOfRange(data, hasPayload ? lineEnd + 2 : from + 1, to - 2);
  }

  /** Returns {@link #bytes} with one char for each byte. */
  public String text() {
    return new String(bytes(), ISO_8859_1);
  }

  /** Returns views of an aggregate's elements: for a map, keys and values in turn. */
  public List<Reply> elements() {
    List<Reply> elements = new ArrayList<>();
    if ("*~>%".indexOf(type()) >= 0) {
      FrameScanner scanner = new FrameScanner();
      int at = lineEnd() + 2;
      while (at < to) {
        int end = scanner.end(data, at, to);
        elements.add(new Reply(data, at, end));
        at = end;
      }
    }
    return elements;
  }

  /** Returns a map's value for {@code name}, or a null reply. */
  public Reply field(String name) {
    List<Reply> elements = elements();
    for (int i = 0; i + 1 < elements.size(); i += 2) {
      if (elements.get(i).text().equals(name)) {
        return elements.get(i + 1);
      }
    }
    return NULL;
  }

  /** Returns a map's names and values as by {@link #text}. */
  public Map<String, String> textMap() {
    List<Reply> pairs = elements();
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i + 1 < pairs.size(); i += 2) {
      map.put(pairs.get(i).text(), pairs.get(i + 1).text());
    }
    return map;
  }

  public void writeTo(ByteBuf out) {
    out.writeBytes(data, from, to - from);
  }

  /** Writes an aggregate's elements, without its header. */
  public void writeElementsTo(ByteBuf out) {
    int first = lineEnd() + 2;
    out.writeBytes(data, first, to - first);
  }

  /** Returns the frame with one char for each byte. */
  @Override
  public String toString() {
    return new String(data, from, to - from, ISO_8859_1);
  }

  private int lineEnd() {
    return Resp.indexOf(data, from, to, '\r');
  }
}
