package dev.heatsink.tier.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads what {@link Encoder} wrote. The bytes come from the origin, so nothing is trusted. */
final class Decoder {
  private final String subject;
  private final byte[] bytes;
  private int at;

  Decoder(String subject, int format, byte[] bytes) {
    this.subject = subject;
    this.bytes = bytes;
    long found = number();
    require(found == format, "its format is " + found + ", and this node reads " + format);
  }

  /** Returns a number that is not negative. */
  long number() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      require(shift < Long.SIZE - 1, "a number is too long");
      require(at < bytes.length, "it is cut short");
      byte next = bytes[at++];
      number |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }

  int number(String name, int min, int max) {
    long number = number();
    if (number < min || number > max) {
      throw invalid(name + " is " + number + ", outside " + min + " to " + max);
    }
    return (int) number;
  }

  String text() {
    long length = number();
    require(length <= bytes.length - at, "it is cut short");
    String text = new String(bytes, at, (int) length, UTF_8);
    at += (int) length;
    return text;
  }

  void end() {
    require(at == bytes.length, "bytes follow its end");
  }

  void require(boolean condition, String otherwise) {
    if (!condition) {
      throw invalid(otherwise);
    }
  }

  private IllegalArgumentException invalid(String reason) {
    return new IllegalArgumentException("invalid " + subject + ": " + reason);
  }
}
