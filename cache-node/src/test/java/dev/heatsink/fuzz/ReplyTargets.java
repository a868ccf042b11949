package dev.heatsink.fuzz;

import static dev.heatsink.testkit.RawClient.bulk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.heatsink.core.resp.ProtocolException;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.ReplyStream;
import dev.heatsink.core.resp.Shape;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;

/** What origins send. */
final class ReplyTargets {
  static final List<Target> ALL =
      List.of(
          Target.of(
              "replies",
              ReplyTargets::anySplitGivesTheSameReplies,
              "+OK\r\n-ERR no\r\n:12\r\n$-1\r\n*-1\r\n_\r\n,1.5\r\n#t\r\n(12\r\n!2\r\nno\r\n",
              ">2\r\n$1\r\ni\r\n~1\r\n=5\r\ntxt:a\r\n|1\r\n+a\r\n+b\r\n%1\r\n:1\r\n*0\r\n",
              "*2147483647\r\n$2147483647\r\n",
              "+" + "x".repeat(90) + "\r\n:1\r\n",
              ">1\r\n" + bulk("x".repeat(90)) + ":1\r\n",
              "=0\r\n\r\n",
              "*2\r\n%-1\r\n"),
          Target.of(
              "shapes", ReplyTargets::aValueIsConvertedToResp2, "9\0031234567", ":\00281;\0"));

  private static final int SMALL_LIMIT = 48;

  /** One value, as Redis writes it in each protocol. */
  private record Value(String resp3, String resp2) {}

  private ReplyTargets() {}

  private static void anySplitGivesTheSameReplies(String bytes) {
    List<String> replies = read(Pieces.whole(bytes), Integer.MAX_VALUE);
    assertTrue(bytes.startsWith(String.join("", replies)), "bytes were lost or changed");
    // Only a reply that is too large becomes an error. A push that is too large ends the stream.
    List<String> limited =
        replies.stream()
            .takeWhile(reply -> reply.length() <= SMALL_LIMIT || !reply.startsWith(">"))
            .map(reply -> reply.length() <= SMALL_LIMIT ? reply : tooLarge())
            .toList();
    assertEquals(limited, read(Pieces.whole(bytes), SMALL_LIMIT));
    for (List<ByteBuf> pieces : Pieces.splits(bytes)) {
      assertEquals(replies, read(pieces, Integer.MAX_VALUE));
      assertEquals(limited, read(pieces, SMALL_LIMIT));
    }
    replies.forEach(frame -> takeApart(replyOf(frame)));
  }

  private static String tooLarge() {
    return "-ERR Heatsink cannot hold a reply of over 48 bytes; the command has run\r\n";
  }

  /** Once a frame has been accepted, nothing that is done with it may throw. */
  private static void takeApart(Reply reply) {
    for (Shape shape : Shape.values()) {
      shape.toResp2(reply);
    }
    reply.elements().forEach(Reply::text);
    reply.text();
    reply.integer();
  }

  private static void aValueIsConvertedToResp2(String choices) {
    Value value = valueFrom(choices.chars().iterator());
    assertEquals(List.of(value.resp3), read(Pieces.whole(value.resp3), Integer.MAX_VALUE));
    assertEquals(value.resp2, convert(Shape.PLAIN, value.resp3));
    assertEquals(
        value.resp3.equals("_\r\n") ? "*-1\r\n" : value.resp2,
        convert(Shape.NULL_ARRAY, value.resp3));

    int pairs = choices.length() % 4;
    String member = bulk(choices);
    assertEquals(
        "*" + 2 * pairs + "\r\n" + (member + bulk("1.5")).repeat(pairs),
        convert(
            Shape.PAIRS, "*" + pairs + "\r\n" + ("*2\r\n" + member + ",1.5\r\n").repeat(pairs)));
  }

  private static Value valueFrom(PrimitiveIterator.OfInt choices) {
    int choice = choices.hasNext() ? choices.nextInt() : 0;
    String lookalike = "\r\n_\r\n%1\r\n".substring(choice % 7);
    return switch (choice % 12) {
      case 0 -> new Value("_\r\n", "$-1\r\n");
      case 1 -> same(bulk(lookalike));
      case 2 -> same(":" + (choice - 100) + "\r\n");
      case 3 -> same((choice > 100 ? "+" : "-") + "TEXT\r\n");
      case 4 -> choice > 100 ? new Value("#t\r\n", ":1\r\n") : new Value("#f\r\n", ":0\r\n");
      case 5 -> new Value("," + choice + ".5\r\n", bulk(choice + ".5"));
      case 6 -> new Value("(" + choice + "\r\n", bulk("" + choice));
      case 7 -> new Value("=" + bulk("txt:" + lookalike).substring(1), bulk(lookalike));
      case 8 -> aggregate('~', 1, choices);
      case 9, 10 -> aggregate('*', 1, choices);
      default -> aggregate('%', 2, choices);
    };
  }

  private static Value same(String frame) {
    return new Value(frame, frame);
  }

  private static Value aggregate(char type, int valuesPerEntry, PrimitiveIterator.OfInt choices) {
    int entries = choices.hasNext() ? choices.nextInt() % 4 : 0;
    StringBuilder resp3 = new StringBuilder().append(type).append(entries).append("\r\n");
    StringBuilder resp2 = new StringBuilder("*").append(entries * valuesPerEntry).append("\r\n");
    for (int i = 0; i < entries * valuesPerEntry; i++) {
      Value element = valueFrom(choices);
      resp3.append(element.resp3);
      resp2.append(element.resp2);
    }
    return new Value(resp3.toString(), resp2.toString());
  }

  private static String convert(Shape shape, String frame) {
    return shape.toResp2(replyOf(frame)).toString();
  }

  private static Reply replyOf(String frame) {
    return Reply.of(frame.getBytes(ISO_8859_1));
  }

  /** Returns the replies up to the first that is unfinished or refused. */
  private static List<String> read(List<ByteBuf> pieces, int mostBytes) {
    List<String> replies = new ArrayList<>();
    ReplyStream stream = new ReplyStream(mostBytes);
    try {
      for (ByteBuf piece : pieces) {
        stream.append(piece.duplicate());
        for (Reply reply = stream.next(); reply != null; reply = stream.next()) {
          replies.add(reply.toString());
        }
      }
      return replies;
    } catch (ProtocolException refused) {
      return replies;
    } finally {
      stream.close();
    }
  }
}
