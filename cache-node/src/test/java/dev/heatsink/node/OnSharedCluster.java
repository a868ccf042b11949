package dev.heatsink.node;

import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.words;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisCluster;
import dev.heatsink.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives each test a new node in front of three empty primaries, which the whole run shares. */
@ExtendWith(OnSharedCluster.Resolver.class)
abstract class OnSharedCluster {
  RedisCluster cluster;
  @AutoClose Front front;
  RawClient client;

  @BeforeEach
  void startNode(RedisCluster shared) {
    cluster = shared;
    onEveryPrimary("FLUSHALL");
    front = new Front(cluster.uri());
    client = front.connect();
  }

  /** Returns a key with this prefix for each primary, in the order of the primaries. */
  List<String> keyOnEachPrimary(String prefix) {
    return cluster.primaries().stream().map(primary -> cluster.keyOn(primary, prefix)).toList();
  }

  RedisServer primaryWithout(String key) {
    RedisServer owner = cluster.owner(key);
    return cluster.primaries().stream().filter(other -> other != owner).findFirst().orElseThrow();
  }

  /** Sends a command straight to the owner of its first argument. */
  String onOwner(String command) {
    return cluster.call(cluster.owner(words(command).get(1)), command.split(" "));
  }

  /** Sends a command straight to each primary. None may refuse it. */
  List<String> onEveryPrimary(String command) {
    List<String> replies =
        cluster.primaries().stream()
            .map(primary -> cluster.call(primary, command.split(" ")))
            .toList();
    assertThat(replies).noneMatch(reply -> reply.startsWith("-"));
    return replies;
  }

  /** Returns the bulk strings in a reply, at any depth. None may hold a line break. */
  static List<String> texts(String reply) {
    return Pattern.compile("\\$\\d+\r\n(.*)\r\n")
        .matcher(reply)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  /** Follows SCAN's cursor, which must fit a signed long, and returns the keys of each page. */
  static List<List<String>> scan(RawClient client, String options) {
    List<List<String>> pages = new ArrayList<>();
    long cursor = 0;
    do {
      String reply = call(client, "SCAN " + cursor + " " + options);
      assertThat(reply).startsWith("*2\r\n");
      List<String> page = texts(reply);
      cursor = Long.parseLong(page.get(0));
      assertThat(cursor).isNotNegative();
      pages.add(page.subList(1, page.size()));
      assertThat(pages.size()).as("pages of one scan").isLessThan(10_000);
    } while (cursor != 0);
    return pages;
  }

  static List<String> scanAll(RawClient client, String options) {
    return scan(client, options).stream().flatMap(List::stream).toList();
  }

  /** Starts the cluster for the first test that needs it. JUnit closes it after the last. */
  static final class Resolver implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == RedisCluster.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .computeIfAbsent(Resolver.class, _ -> RedisCluster.start(3, 0));
    }
  }
}
