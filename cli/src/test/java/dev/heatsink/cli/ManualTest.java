package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.manual.Call;
import dev.heatsink.testkit.manual.Example;
import dev.heatsink.testkit.manual.Example.Language;
import dev.heatsink.testkit.manual.Manual;
import dev.heatsink.testkit.manual.Page;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the checkout, as far as that takes no server. */
class ManualTest {
  private static final List<Call> CALLS = Manual.calls();
  private static final Pattern PAGE_NAME = Pattern.compile("docs/[\\w-]+\\.md(#[\\w-]+)?");
  private static final Pattern CHECKOUT_PATH = Pattern.compile("(docker|docs|scripts)/[\\w./-]+");

  @ParameterizedTest
  @MethodSource("dev.heatsink.testkit.manual.Manual#pages")
  void linksResolve(Page page) {
    for (String link : page.links()) {
      if (!URI.create(link).isAbsolute()) {
        assertResolves(page.file(), link, page);
      }
    }
  }

  @Test
  void codeAndAlertsNamePagesThatExist() throws IOException {
    List<Path> files = sourceFiles();
    assertThat(files).contains(Manual.ROOT.resolve("docker/prometheus/alerts.yml"));
    for (Path file : files) {
      PAGE_NAME
          .matcher(Files.readString(file, ISO_8859_1))
          .results()
          .map(MatchResult::group)
          .forEach(link -> assertResolves(Manual.ROOT.resolve("README.md"), link, file));
    }
  }

  @Test
  void pathsOfTheCheckoutExist() {
    List<String> words = new ArrayList<>();
    Manual.pages().forEach(page -> words.addAll(page.codeSpans()));
    CALLS.forEach(call -> words.add(call.program()));
    CALLS.forEach(call -> words.addAll(call.arguments()));
    assertThat(words.stream().filter(CHECKOUT_PATH.asMatchPredicate()).map(Manual.ROOT::resolve))
        .isNotEmpty()
        .allSatisfy(path -> assertThat(path).exists());
  }

  @Test
  void testsThatMavenIsToldToRunExist() {
    assertThat(CALLS.stream().flatMap(call -> call.arguments().stream()))
        .filteredOn(word -> word.startsWith("-Dtest="))
        .isNotEmpty()
        .allSatisfy(word -> Class.forName(word.split("=")[1], false, getClass().getClassLoader()));
  }

  @Test
  void commandsForContainersParse() {
    assertThat(CALLS)
        .filteredOn(call -> call.arguments().contains("exec"))
        .isNotEmpty()
        .allSatisfy(call -> {
          List<String> words = call.arguments();
          List<String> inside = words.subList(words.indexOf("heatsink") + 1, words.size());
          Main.commandLine().parseArgs(inside.toArray(String[]::new));
        });
  }

  @Test
  void optionsInTheTextExist() {
    List<String> options = new ArrayList<>(List.of("--version", "--enable-native-access"));
    Main.commandLine()
        .getSubcommands()
        .values()
        .forEach(command -> options.addAll(command.getCommandSpec().optionsMap().keySet()));
    assertThat(
            Manual.pages().stream()
                .filter(page -> !page.file().endsWith("benchmarks.md")) // those are of a script
                .flatMap(page -> page.codeSpans().stream())
                .flatMap(span -> Stream.of(span.split("[ =]")))
                .filter(word -> word.startsWith("--")))
        .isNotEmpty()
        .isSubsetOf(options);
  }

  @ParameterizedTest
  @MethodSource
  void tracesAreAnalyzed(Example trace, @TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("trace.csv"), trace.text());
    Invocation analyze = Invocation.of("analyze --json " + file);
    assertThat(analyze.status()).as(analyze.err()).isZero();
    assertThat(analyze.json().getLong("requests")).isEqualTo(trace.text().lines().count() - 1);
  }

  static List<Example> tracesAreAnalyzed() {
    return Manual.examples(Language.CSV);
  }

  private static List<Path> sourceFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    List<String> roots = List.of("docker", "scripts", "src");
    try (Stream<Path> top = Files.walk(Manual.ROOT, 2)) {
      for (Path root : top.filter(path -> roots.stream().anyMatch(path::endsWith)).toList()) {
        try (Stream<Path> all = Files.walk(root)) {
          all.filter(Files::isRegularFile).forEach(files::add);
        }
      }
    }
    return files;
  }

  private static void assertResolves(Path base, String link, Object source) {
    URI uri = URI.create(link);
    Path target = uri.getPath().isEmpty() ? base : base.resolveSibling(uri.getPath());
    assertThat(target).as("%s in %s", link, source).exists();
    if (uri.getFragment() != null) {
      assertThat(Manual.page(target.toString()).anchors())
          .as("%s in %s", link, source)
          .contains(uri.getFragment());
    }
  }
}
