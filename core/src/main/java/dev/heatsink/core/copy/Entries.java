package dev.heatsink.core.copy;

import dev.heatsink.core.resp.Key;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A link's entries by key, in a table with linear probing. A hit mostly waits for memory, and the
 * node of a {@code HashMap} would be one more thing to wait for.
 */
final class Entries {
  /** Sparse, because each step of a probe has to fetch another entry. */
  private static final int CELLS_PER_ENTRY = 4;

  private @Nullable Entry[] cells = new Entry[16];
  private int size;

  @Nullable Entry get(Key key) {
    for (int cell = home(key); ; cell = next(cell)) {
      Entry entry = cells[cell];
      if (entry == null || entry.key.equals(key)) {
        return entry;
      }
    }
  }

  /** Adds an entry whose key has none. */
  void add(Entry entry) {
    if (++size > cells.length / CELLS_PER_ENTRY) {
      List<Entry> all = toList();
      cells = new Entry[2 * cells.length];
      all.forEach(this::place);
    }
    place(entry);
  }

  /** Removes this very entry, if it is there. */
  void remove(Entry entry) {
    int cell = cellOf(entry);
    if (cells[cell] == null) {
      return;
    }
    cells[cell] = null;
    size--;
    // A probe for those behind it would stop at the gap, so they take their places afresh.
    for (cell = next(cell); cells[cell] != null; cell = next(cell)) {
      Entry behind = Objects.requireNonNull(cells[cell]);
      cells[cell] = null;
      place(behind);
    }
  }

  List<Entry> toList() {
    return Arrays.stream(cells).filter(Objects::nonNull).toList();
  }

  private void place(Entry entry) {
    cells[cellOf(entry)] = entry;
  }

  /** Returns the cell that holds the entry, or else the free one where it belongs. */
  private int cellOf(Entry entry) {
    int cell = home(entry.key);
    while (cells[cell] != null && cells[cell] != entry) {
      cell = next(cell);
    }
    return cell;
  }

  private int home(Key key) {
    return (int) key.hash() & (cells.length - 1);
  }

  private int next(int cell) {
    return (cell + 1) & (cells.length - 1);
  }
}
