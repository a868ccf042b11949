package dev.heatsink.core.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyStreamTest {
  private static final String TOO_LARGE =
      "-ERR Heatsink cannot hold a reply of over 40 bytes; the command has run\r\n";

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 7, 16, 33})
  void repliesThatAreTooLargeBecomeErrorsAndTheOthersArrive(int pieceBytes) {
    String longString = "$100\r\n" + "\r\n".repeat(50) + "\r\n";
    String longArray = "*20\r\n" + "%1\r\n$1\r\na\r\n:12\r\n".repeat(20);
    byte[] bytes =
        ("+OK\r\n" + longString + ":1\r\n" + longArray + "*1\r\n_\r\n").getBytes(ISO_8859_1);
    ReplyStream stream = new ReplyStream(40);
    List<String> replies = new ArrayList<>();

    for (int at = 0; at < bytes.length; at += pieceBytes) {
      stream.append(Unpooled.wrappedBuffer(bytes, at, Math.min(pieceBytes, bytes.length - at)));
      for (Reply reply = stream.next(); reply != null; reply = stream.next()) {
        replies.add(reply.toString());
      }
    }

    assertThat(replies).containsExactly("+OK\r\n", TOO_LARGE, ":1\r\n", TOO_LARGE, "*1\r\n_\r\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 7, 16, 33, 1000})
  void onlyRepliesWithTypesOfResp3AreConvertedHoweverTheyArrive(int pieceBytes) {
    String plain = "*3\r\n$12\r\n_\r\n%1\r\n#t\r\n,\r\n$0\r\n\r\n:1\r\n";
    String withNull = "*3\r\n$1\r\na\r\n_\r\n$10\r\n0123456789\r\n";
    byte[] bytes = (plain + withNull + plain + "_\r\n").getBytes(ISO_8859_1);
    ReplyStream stream = new ReplyStream(1000);
    List<String> converted = new ArrayList<>();

    for (int at = 0; at < bytes.length; at += pieceBytes) {
      stream.append(Unpooled.wrappedBuffer(bytes, at, Math.min(pieceBytes, bytes.length - at)));
      for (Reply reply = stream.next(); reply != null; reply = stream.next()) {
        Reply copy = reply.copy();
        Reply inResp2 = Shape.PLAIN.toResp2(copy);
        converted.add(inResp2 == copy ? "as it is" : inResp2.toString());
      }
    }

    assertThat(converted)
        .containsExactly("as it is", withNull.replace("_", "$-1"), "as it is", "$-1\r\n");
  }

  @Test
  void aLargeReplyIsRefusedOnlyWhileOthersTakeTheRoom() {
    ReplyStream.Room room = new ReplyStream.Room(new AtomicLong(), 6 << 20);
    ReplyStream first = new ReplyStream(Integer.MAX_VALUE, room);
    ReplyStream second = new ReplyStream(Integer.MAX_VALUE, room);
    String unfinished = "+" + "x".repeat(2 << 20);

    assertThat(feed(first, unfinished)).isNull();
    assertThat(feed(second, unfinished)).isNull();
    assertThat(feed(second, "\r\n").text()).contains("so many large replies at once");
    assertThat(second.next()).isNull();
    first.close();

    assertThat(feed(second, unfinished)).isNull();
    assertThat(feed(second, "\r\n").size()).isEqualTo(unfinished.length() + 2);
    assertThat(second.next()).isNull();
    assertThat(room.taken()).hasValue(0);
  }

  private static Reply feed(ReplyStream stream, String bytes) {
    stream.append(Unpooled.wrappedBuffer(bytes.getBytes(ISO_8859_1)));
    return stream.next();
  }
}
