package dev.heatsink.client;

import static dev.heatsink.core.link.Checks.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.core.resp.Reply;

/** Converts between users' values and the wire's strings, in which one char stands for one byte. */
final class Wire {
  private Wire() {}

  /** Returns a text's UTF-8. */
  static String of(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7f) {
        // Half a surrogate pair would become '?', and two keys would share a value.
        require(UTF_8.newEncoder().canEncode(text), "a name must be valid Unicode");
        return of(text.getBytes(UTF_8));
      }
    }
    return text;
  }

  static String of(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  static String text(Reply reply) {
    return new String(reply.bytes(), UTF_8);
  }

  /** Returns whether a GET has found something that Redis would increment. */
  static boolean isCounter(Reply reply) {
    try {
      return !reply.isNil() && Long.toString(Long.parseLong(reply.text())).equals(reply.text());
    } catch (NumberFormatException other) {
      return false;
    }
  }

  /** Reads a counter, for which nothing means zero. */
  static long total(Reply reply) {
    try {
      return reply.isNil() ? 0 : Long.parseLong(reply.text());
    } catch (NumberFormatException other) {
      throw new HeatsinkException("the counter holds something other than an integer");
    }
  }
}
