package dev.heatsink.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** A string, with spare room once it has been appended to. */
final class StringValue implements Value {
  private byte[] data;
  private int length;

  StringValue(byte[] data) {
    this.data = data;
    this.length = data.length;
  }

  static StringValue of(long number) {
    return new StringValue(Long.toString(number).getBytes(ISO_8859_1));
  }

  /** Returns an array that begins with the string. */
  byte[] data() {
    return data;
  }

  int length() {
    return length;
  }

  void append(byte[] more) {
    int needed = length + more.length;
    if (needed > data.length) {
      data = Arrays.copyOf(data, needed + length / 8);
    }
    System.arraycopy(more, 0, data, length, more.length);
    length = needed;
  }

  @Override
  public String type() {
    return "string";
  }

  @Override
  public long heapBytes() {
    return 24 + HeapCost.ofArray(data.length);
  }

  @Override
  public boolean isEmptyCollection() {
    return false;
  }
}
