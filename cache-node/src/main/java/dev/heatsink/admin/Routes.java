package dev.heatsink.admin;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The admin port's paths, each with how closely it must be guarded. */
final class Routes {
  enum Kind {
    /** A GET that names no key or user. */
    OPEN,
    /** A GET that may name keys, users or callers. */
    PRIVATE,
    /** A POST that changes something. */
    ORDER
  }

  record Route(Kind kind, Consumer<Exchange> handler) {}

  private final Map<String, Route> byPath = new TreeMap<>();

  void add(Kind kind, String path, Consumer<Exchange> handler) {
    byPath.put(path, new Route(kind, handler));
  }

  @Nullable Route find(String path) {
    return byPath.get(path);
  }

  /** Returns the paths, one on each line. */
  String list() {
    return String.join("\n", byPath.keySet());
  }
}
