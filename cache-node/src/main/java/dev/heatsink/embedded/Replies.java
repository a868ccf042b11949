package dev.heatsink.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Resp;
import dev.heatsink.server.Connection;
import io.netty.buffer.ByteBuf;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes to one connection in the protocol that it has chosen. */
final class Replies {
  private final Connection connection;
  private final long maxUnreadBytes;
  private boolean resp3;

  Replies(Connection connection, long maxUnreadBytes) {
    this.connection = connection;
    this.maxUnreadBytes = maxUnreadBytes;
  }

  boolean isResp3() {
    return resp3;
  }

  void setResp3(boolean resp3) {
    this.resp3 = resp3;
  }

  void ok() {
    line("+OK");
  }

  void status(String status) {
    line("+" + status);
  }

  void error(String message) {
    out().writeBytes(Resp.error(message));
  }

  void nil() {
    line(resp3 ? "_" : "$-1");
  }

  void integer(long number) {
    Resp.writeNumber(out(), ':', number);
  }

  void flag(boolean flag) {
    integer(flag ? 1 : 0);
  }

  void score(double score) {
    if (resp3) {
      line("," + Scores.format(score));
    } else {
      bulk(Scores.format(score));
    }
  }

  void bulk(byte[] data) {
    bulk(data, 0, data.length);
  }

  void bulk(byte[] data, int from, int length) {
    Resp.writeBulk(out(), data, from, length);
  }

  void bulk(@Nullable String text) {
    if (text == null) {
      nil();
    } else {
      Resp.writeBulk(out(), text);
    }
  }

  void bulk(@Nullable StringValue value) {
    if (value == null) {
      nil();
    } else {
      bulk(value.data(), 0, value.length());
    }
  }

  void verbatim(String text) {
    if (resp3) {
      String tagged = "txt:" + text;
      Resp.writeNumber(out(), '=', tagged.length());
      line(tagged);
    } else {
      bulk(text);
    }
  }

  void array(int size) {
    Resp.writeNumber(out(), '*', size);
  }

  void array(Collection<String> texts) {
    array(texts.size());
    texts.forEach(this::bulk);
  }

  void set(Collection<String> texts) {
    Resp.writeNumber(out(), resp3 ? '~' : '*', texts.size());
    texts.forEach(this::bulk);
  }

  void map(int pairs) {
    Resp.writeNumber(out(), resp3 ? '%' : '*', resp3 ? pairs : 2L * pairs);
  }

  void push(int size) {
    Resp.writeNumber(out(), '>', size);
  }

  boolean isBackedUp() {
    return connection.isBackedUp();
  }

  void flush() {
    connection.flush();
  }

  private void line(String line) {
    out().writeBytes((line + "\r\n").getBytes(ISO_8859_1));
  }

  // A command cannot pause halfway, and one MGET can name a large value any number of times.
  private ByteBuf out() {
    if (connection.isBackedUp() && connection.unreadBytes() > maxUnreadBytes) {
      connection.abort("more than " + maxUnreadBytes + " bytes of replies are unread");
    }
    return connection.out();
  }
}
