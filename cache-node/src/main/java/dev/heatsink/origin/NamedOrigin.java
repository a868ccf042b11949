package dev.heatsink.origin;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One of a node's origins, under the name that rules know it by. All loops share it. */
public record NamedOrigin(String name, OriginUri uri, Atlas atlas) {
  /** The name of the origin that has every key that no rule sends elsewhere. */
  public static final String DEFAULT = "default";

  /** Returns all of a node's origins, the default one first. */
  public static List<NamedOrigin> all(OriginUri home, Map<String, OriginUri> others) {
    return Stream.concat(
            Stream.of(Map.entry(DEFAULT, home)), new TreeMap<>(others).entrySet().stream())
        .map(one -> new NamedOrigin(one.getKey(), one.getValue(), new Atlas(one.getValue())))
        .toList();
  }

  public boolean isDefault() {
    return name.equals(DEFAULT);
  }

  public Layout layout() {
    return atlas.layout();
  }
}
