package dev.heatsink.node;

import static dev.heatsink.node.Wire.NIL;
import static dev.heatsink.node.Wire.OK;
import static dev.heatsink.node.Wire.bulks;
import static dev.heatsink.node.Wire.call;
import static dev.heatsink.node.Wire.integer;
import static dev.heatsink.node.Wire.pipeline;
import static dev.heatsink.node.Wire.repeat;
import static dev.heatsink.node.Wire.run;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import dev.heatsink.testkit.RedisServer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands that name keys of several slots, or none, reach every primary that they concern. */
class ClusterScatterIntegrationTest extends OnSharedCluster {
  @AutoClose private static final RedisServer BARE = RedisServer.start();

  @ParameterizedTest
  @ValueSource(strings = {"DEL", "UNLINK"})
  void keysOfManySlotsAreWrittenReadCountedAndDeleted(String delete) {
    List<String> keys = fill("k", 40);
    String all = String.join(" ", keys);

    assertThat(keys).allSatisfy(key -> assertThat(onOwner("GET " + key)).isEqualTo(bulk(key)));
    assertThat(call(client, "MGET " + all)).isEqualTo(RawClient.encode(keys));
    assertThat(call(client, "MGET k1 absent k2 k1"))
        .isEqualTo("*4\r\n" + bulk("k1") + NIL + bulk("k2") + bulk("k1"));
    assertThat(call(client, "EXISTS absent k1 " + all)).isEqualTo(integer(41));
    assertThat(call(client, "TOUCH absent " + all)).isEqualTo(integer(40));
    assertThat(call(client, delete + " absent k1 " + all)).isEqualTo(integer(40));
    assertThat(call(client, "EXISTS " + all)).isEqualTo(integer(0));
  }

  @Test
  void theLastValueOfARepeatedKeyWins() {
    assertThat(pipeline(client, "MSET a 1 b 2 a 3", "MGET a b"))
        .containsExactly(OK, bulks("3", "2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLUSHALL", "FLUSHDB", "FLUSHALL ASYNC"})
  void theKeySpaceIsListedCountedAndFlushed(String flush) {
    List<String> keys = fill("k", 40);
    fill("other", 10);
    front.copy(client, "GET k1");

    assertThat(texts(call(client, "KEYS k*"))).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(pipeline(client, "DBSIZE", flush, "GET k1", "DBSIZE", "KEYS *", "RANDOMKEY"))
        .containsExactly(integer(50), OK, NIL, integer(0), bulks(), NIL);
    assertThat(onEveryPrimary("KEYS k*")).containsOnly(bulks());
  }

  @Test
  void aRandomKeyIsFoundOnWhicheverPrimaryHasOne() {
    List<String> keys = keyOnEachPrimary("k");
    for (String key : keys) {
      onOwner("SET " + key + " v");
      assertThat(repeat(client, 10, "RANDOMKEY")).containsOnly(bulk(key));
      onOwner("DEL " + key);
    }
    keys.forEach(key -> onOwner("SET " + key + " v"));

    assertThat(texts(String.join("", repeat(client, 200, "RANDOMKEY"))))
        .hasSize(200)
        .hasSameElementsAs(keys);
  }

  @Test
  void oneCursorScansAllPrimaries() {
    List<String> keys = fill("k", 300);
    List<String> others = fill("other", 100);
    run(client, "RPUSH list a");

    assertThat(scanAll(client, "")).containsAll(keys).containsAll(others).contains("list");
    assertThat(scanAll(client, "MATCH k* COUNT 7")).hasSameElementsAs(keys);
    assertThat(scanAll(client, "TYPE list")).containsOnly("list");
    assertThat(scan(client, "COUNT 5").size()).isGreaterThan(4 * scan(client, "COUNT 1000").size());
  }

  @Test
  void aCursorGoesOnThroughAnotherNode() {
    List<String> keys = fill("k", 100);
    Set<String> seen = new HashSet<>();
    try (Front second = new Front(cluster.members().get(2).uri())) {
      List<RawClient> clients = List.of(client, second.connect());
      String cursor = "0";
      int turn = 0;
      do {
        List<String> page = texts(call(clients.get(turn++ % 2), "SCAN " + cursor));
        cursor = page.get(0);
        seen.addAll(page.subList(1, page.size()));
      } while (!cursor.equals("0") && turn < 1000);
    }

    assertThat(seen).hasSameElementsAs(keys);
  }

  @Test
  void scriptsAreLoadedAndFlushedEverywhere() {
    String sha = texts(client.call("SCRIPT", "LOAD", "return KEYS[1]")).get(0);
    String exists = "SCRIPT EXISTS " + sha + " " + "0".repeat(40);

    for (String key : keyOnEachPrimary("k")) {
      assertThat(call(client, "EVALSHA " + sha + " 1 " + key)).isEqualTo(bulk(key));
    }
    assertThat(call(client, exists)).isEqualTo("*2\r\n:1\r\n:0\r\n");

    cluster.call(cluster.primaries().get(2), "SCRIPT", "FLUSH");
    assertThat(call(client, exists)).as("one primary lacks it").isEqualTo("*2\r\n:0\r\n:0\r\n");

    assertThat(call(client, "SCRIPT FLUSH")).isEqualTo(OK);
    assertThat(onEveryPrimary("SCRIPT EXISTS " + sha)).containsOnly("*1\r\n:0\r\n");
    assertThat(call(client, "EVALSHA " + sha + " 1 k")).startsWith("-NOSCRIPT");
  }

  @Test
  void functionsAreLoadedEverywhere() {
    String library =
        "#!lua name=echo\nredis.register_function('first', function(keys) return keys[1] end)";

    assertThat(client.call("FUNCTION", "LOAD", library)).isEqualTo(bulk("echo"));
    for (String key : keyOnEachPrimary("k")) {
      assertThat(call(client, "FCALL first 1 " + key)).isEqualTo(bulk(key));
    }
  }

  @Test
  void malformedCommandsGetTheErrorOfRedisAndChangeNothing() {
    String[] commands =
        ("MGET; MSET; MSET a; MSET a 1 b; DEL; UNLINK; EXISTS; TOUCH; KEYS; KEYS a b; DBSIZE x;"
                + " RANDOMKEY x; FLUSHALL x; FLUSHDB x y; SCAN; SCAN x; SCAN 0 COUNT 0; SCAN 0 MATCH;"
                + " SCRIPT; SCRIPT LOAD; SCRIPT LOAD (; SCRIPT EXISTS; FUNCTION LOAD")
            .split("; ");
    run(client, "SET kept v");

    try (RawClient reference = BARE.connect()) {
      assertThat(pipeline(client, commands))
          .allMatch(reply -> reply.startsWith("-ERR"))
          .isEqualTo(pipeline(reference, commands));
    }
    assertThat(call(client, "KEYS *")).isEqualTo(bulks("kept"));
  }

  /** Sets keys to their own names, in one MSET. */
  private List<String> fill(String prefix, int count) {
    List<String> keys = IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    String pairs = keys.stream().map(key -> key + " " + key).collect(Collectors.joining(" "));
    assertThat(call(client, "MSET " + pairs)).isEqualTo(OK);
    return keys;
  }
}
