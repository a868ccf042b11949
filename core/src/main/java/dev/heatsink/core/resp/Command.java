package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A view of one command where it lies in an array. Its parser reuses it, so it holds only until the
 * next parse. Argument 0 is the command's name.
 */
public final class Command {
  private static final int USUAL_ARGUMENTS = 8;

  /** Beyond this many, the memory for their places is given up whenever it is not needed. */
  static final int MOST_ARGUMENTS_KEPT = 256;

  private byte[] data = {};
  private int start;
  private int size;
  private int count;

  /** For each argument, its distance from the start of the frame and then its length. */
  private int[] bounds = new int[2 * USUAL_ARGUMENTS];

  Command() {}

  /** Returns the number of arguments, the name included. An empty line has none. */
  public int count() {
    return count;
  }

  public byte[] data() {
    return data;
  }

  /** Returns where in {@link #data} the argument begins. */
  public int from(int argument) {
    return start + bounds[2 * argument];
  }

  /** Returns where in {@link #data} the argument ends. */
  public int to(int argument) {
    return from(argument) + length(argument);
  }

  public int length(int argument) {
    return bounds[2 * argument + 1];
  }

  /** Returns the length of the whole frame. */
  public int size() {
    return size;
  }

  public byte[] bytes(int argument) {
    return Arrays.copyOfRange(data, from(argument), to(argument));
  }

  /** Returns the argument with one char for each byte. */
  public String text(int argument) {
    return new String(data, from(argument), length(argument), ISO_8859_1);
  }

  /** Returns all arguments as by {@link #text}. */
  public List<String> texts() {
    return IntStream.range(0, count).mapToObj(this::text).toList();
  }

  /** Returns the argument as an integer, or {@link Resp#NOT_A_NUMBER}. */
  public long number(int argument) {
    return Resp.parseLong(data, from(argument), to(argument));
  }

  /** Returns whether the argument is there and is the lower-case {@code word}, in any case. */
  public boolean is(int argument, String word) {
    if (argument >= count || length(argument) != word.length()) {
      return false;
    }
    int from = from(argument);
    for (int i = 0; i < word.length(); i++) {
      int letter = data[from + i];
      if ((letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Writes the whole command as a RESP array. */
  public void writeTo(ByteBuf out) {
    out.writeBytes(data, start, size);
  }

  /** Returns a view of the whole command if it is so large that its bytes will never change. */
  public @Nullable ByteBuf lastingFrame() {
    return size > Inbox.MOST_REUSED_BYTES ? Unpooled.wrappedBuffer(data, start, size) : null;
  }

  /** Writes one argument as a bulk string. */
  public void writeArgument(ByteBuf out, int argument) {
    Resp.writeBulk(out, data, from(argument), length(argument));
  }

  /** Returns a copy of the whole command as a RESP array. */
  public byte[] frame() {
    return Arrays.copyOfRange(data, start, start + size);
  }

  /** Returns whether the whole command, as a RESP array, is these bytes. */
  public boolean hasFrame(byte[] frame) {
    return Arrays.equals(data, start, start + size, frame, 0, frame.length);
  }

  /** Returns where in {@link #data} the frame ends. */
  public int end() {
    return start + size;
  }

  void clear() {
    count = 0;
    if (bounds.length > 2 * MOST_ARGUMENTS_KEPT) {
      bounds = new int[2 * USUAL_ARGUMENTS];
    }
  }

  void addArgument(int distance, int length) {
    if (2 * count == bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * count);
    }
    bounds[2 * count] = distance;
    bounds[2 * count + 1] = length;
    count++;
  }

  @SuppressWarnings("ReferenceEquality")
  void locate(byte[] data, int start, int size) {
    if (this.data != data) { // spares the collector's write barrier
      this.data = data;
    }
    this.start = start;
    this.size = size;
  }
}
