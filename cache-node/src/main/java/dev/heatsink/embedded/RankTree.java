package dev.heatsink.embedded;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sequence that inserts, removes and finds by position in expected logarithmic time, which the
 * JDK's trees cannot. It is a treap whose nodes know the size of their subtree; the caller keeps it
 * sorted by inserting at the right rank.
 */
final class RankTree<T> {
  private @Nullable Node<T> root;

  /** Counts the elements that pass {@code test}, which must all come before those that fail it. */
  int countLeading(Predicate<T> test) {
    int count = 0;
    Node<T> node = root;
    while (node != null) {
      if (test.test(node.element)) {
        count += size(node.left) + 1;
        node = node.right;
      } else {
        node = node.left;
      }
    }
    return count;
  }

  void insert(int rank, T element) {
    Halves<T> halves = split(root, rank);
    root = join(join(halves.left, new Node<>(element)), halves.right);
  }

  void remove(int rank) {
    Halves<T> halves = split(root, rank);
    root = join(halves.left, split(halves.right, 1).right);
  }

  /** Returns a new list of the elements from rank {@code from} up to but excluding {@code to}. */
  List<T> slice(int from, int to) {
    List<T> slice = new ArrayList<>();
    collect(root, from, to, slice);
    return slice;
  }

  private static <T> void collect(@Nullable Node<T> node, int from, int to, List<T> into) {
    if (node == null || to <= 0 || from >= node.size) {
      return;
    }
    int rank = size(node.left);
    collect(node.left, from, to, into);
    if (from <= rank && rank < to) {
      into.add(node.element);
    }
    collect(node.right, from - rank - 1, to - rank - 1, into);
  }

  private static <T> Halves<T> split(@Nullable Node<T> node, int leftSize) {
    if (node == null) {
      return new Halves<>(null, null);
    }
    int rank = size(node.left);
    if (leftSize <= rank) {
      Halves<T> halves = split(node.left, leftSize);
      return new Halves<>(halves.left, node.adopt(halves.right, node.right));
    }
    Halves<T> halves = split(node.right, leftSize - rank - 1);
    return new Halves<>(node.adopt(node.left, halves.left), halves.right);
  }

  private static <T> @Nullable Node<T> join(@Nullable Node<T> left, @Nullable Node<T> right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return left.priority > right.priority
        ? left.adopt(left.left, join(left.right, right))
        : right.adopt(join(left, right.left), right.right);
  }

  private static int size(@Nullable Node<?> node) {
    return node == null ? 0 : node.size;
  }

  private record Halves<T>(@Nullable Node<T> left, @Nullable Node<T> right) {}

  private static final class Node<T> {
    final T element;
    final int priority = ThreadLocalRandom.current().nextInt();
    @Nullable Node<T> left;
    @Nullable Node<T> right;
    int size = 1;

    Node(T element) {
      this.element = element;
    }

    Node<T> adopt(@Nullable Node<T> newLeft, @Nullable Node<T> newRight) {
      left = newLeft;
      right = newRight;
      size = size(left) + 1 + size(right);
      return this;
    }
  }
}
