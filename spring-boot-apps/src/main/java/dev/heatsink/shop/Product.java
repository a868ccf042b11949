package dev.heatsink.shop;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Its list can be changed, as a careless caller might. */
record Product(String id, List<String> tags) implements Serializable {
  static Product of(String id, String... tags) {
    return new Product(id, new ArrayList<>(List.of(tags)));
  }
}
