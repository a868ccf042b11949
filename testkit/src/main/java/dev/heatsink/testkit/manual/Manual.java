package dev.heatsink.testkit.manual;

import dev.heatsink.testkit.manual.Example.Language;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The Markdown pages of the checkout, for tests that run in a module's directory. */
public final class Manual {
  /** The root of the checkout. */
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Manual() {}

  /** Returns the pages in the root and in the directories right below it, by their paths. */
  public static List<Page> pages() {
    try (Stream<Path> files = Files.walk(ROOT, 2)) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().map(Page::new).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the page at a path from the root. */
  public static Page page(String path) {
    return new Page(ROOT.resolve(path));
  }

  /** Returns all examples in one language, in the order in which they are printed. */
  public static List<Example> examples(Language language) {
    return pages().stream()
        .flatMap(page -> page.examples().stream())
        .filter(example -> example.language() == language)
        .toList();
  }

  /** Returns all that the shell examples would call, in order. */
  public static List<Call> calls() {
    return examples(Language.SH).stream().flatMap(example -> Call.allIn(example).stream()).toList();
  }

  /** Returns the calls of one program, such as {@code scripts/bench}. */
  public static List<Call> callsOf(String program) {
    return calls().stream().filter(call -> call.program().equals(program)).toList();
  }
}
