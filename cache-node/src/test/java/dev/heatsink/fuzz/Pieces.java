package dev.heatsink.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The ways in which a socket might deliver some bytes. */
final class Pieces {
  private static final int MOST_PIECE_BYTES = 40;

  private Pieces() {}

  static List<ByteBuf> whole(String bytes) {
    return List.of(Unpooled.wrappedBuffer(bytes.getBytes(ISO_8859_1)));
  }

  /** Returns the bytes one by one, and cut at places that follow from them. */
  static List<List<ByteBuf>> splits(String bytes) {
    return List.of(split(bytes, 1), split(bytes, MOST_PIECE_BYTES));
  }

  private static List<ByteBuf> split(String bytes, int mostBytes) {
    SplittableRandom random = new SplittableRandom(bytes.hashCode());
    ByteBuf rest = whole(bytes).getFirst();
    List<ByteBuf> pieces = new ArrayList<>();
    while (rest.isReadable()) {
      pieces.add(rest.readSlice(Math.min(rest.readableBytes(), 1 + random.nextInt(mostBytes))));
    }
    return pieces;
  }
}
