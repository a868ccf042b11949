package dev.heatsink.embedded;

/** What a key holds. Commands change it in place and then {@linkplain Database#save save} it. */
sealed interface Value permits StringValue, HashValue, SetValue, SortedSetValue {
  /** Returns the name that TYPE gives. */
  String type();

  /** Returns its estimated cost on the heap, in constant time. */
  long heapBytes();

  /** Returns whether this is a collection with nothing in it, which no key may hold. */
  boolean isEmptyCollection();
}
