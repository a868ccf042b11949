package dev.heatsink.core.copy;

import dev.heatsink.core.resp.Shape;

/**
 * A command whose reply depends only on its arguments and on one key. Each has one instance, and
 * copies of one never serve another, since a user may be allowed GET and denied MGET.
 */
public final class ReadKind {
  /** Which fields of a hash the reply depends on. Each can have a TTL of its own. */
  public enum Fields {
    NONE,
    /** The arguments after the key. */
    NAMED,
    ALL
  }

  private final String name;
  private final Shape shape;
  private final Fields fields;

  public ReadKind(String name, Shape shape, Fields fields) {
    this.name = name;
    this.shape = shape;
    this.fields = fields;
  }

  public String name() {
    return name;
  }

  public Shape shape() {
    return shape;
  }

  Fields fields() {
    return fields;
  }
}
