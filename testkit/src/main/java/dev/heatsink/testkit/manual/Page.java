package dev.heatsink.testkit.manual;

import dev.heatsink.testkit.manual.Example.Language;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** One Markdown file of the repository. */
public final class Page {
  private static final Parser PARSER =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();

  private final Path file;
  private final String text;
  private final List<Node> nodes;

  Page(Path file) {
    this.file = file;
    try {
      text = Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    nodes = withDescendants(PARSER.parse(text)).toList();
  }

  public Path file() {
    return file;
  }

  /** Returns the Markdown from below a second-level heading up to the next. */
  public String section(String heading) {
    String[] parts = text.split("\n## " + heading + "\n", 2);
    if (parts.length < 2) {
      throw new IllegalStateException(this + " has no section " + heading);
    }
    return parts[1].split("\n## ", 2)[0];
  }

  /**
   * Returns the blocks of code.
   *
   * @throws IllegalStateException if one is of no {@link Language}
   */
  public List<Example> examples() {
    return Stream.concat(
            all(FencedCodeBlock.class).map(b -> example(b, b.getInfo(), b.getLiteral())),
            all(IndentedCodeBlock.class).map(b -> example(b, "indented", b.getLiteral())))
        .toList();
  }

  /** Returns what stands between single backticks. */
  public List<String> codeSpans() {
    return all(Code.class).map(Code::getLiteral).toList();
  }

  /** Returns where its links and images point. */
  public List<String> links() {
    return Stream.concat(
            all(Link.class).map(Link::getDestination), all(Image.class).map(Image::getDestination))
        .toList();
  }

  /** Returns what may follow a {@code #} in a link to this page. */
  public List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    TextContentRenderer plain = TextContentRenderer.builder().build();
    return all(Heading.class).map(plain::render).map(String::strip).map(ids::generateId).toList();
  }

  @Override
  public String toString() {
    return Manual.ROOT.relativize(file).toString();
  }

  private Example example(Node block, String kind, String content) {
    String place = this + ":" + (block.getSourceSpans().getFirst().getLineIndex() + 1);
    return new Example(place, Language.named(kind, place), content);
  }

  private <T> Stream<T> all(Class<T> type) {
    return nodes.stream().filter(type::isInstance).map(type::cast);
  }

  private static Stream<Node> withDescendants(Node node) {
    Stream<Node> children = Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext);
    return Stream.concat(Stream.of(node), children.flatMap(Page::withDescendants));
  }
}
