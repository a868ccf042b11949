package dev.heatsink.embedded;

import static dev.heatsink.embedded.Frames.OK;
import static dev.heatsink.embedded.Frames.array;
import static dev.heatsink.embedded.Frames.integer;
import static dev.heatsink.embedded.Frames.strings;
import static dev.heatsink.testkit.RawClient.bulk;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DataContractIntegrationTest extends Contract {
  @Test
  void storesStrings() {
    expect("SET k one XX", nil());
    expect("SET k one NX GET", nil());
    expect("SET k two GET", bulk("one"));
    expect("APPEND k \0\r\n\377", 7);
    expect("GETRANGE k -4 -1", bulk("\0\r\n\377"));
    expect("MSETNX other 1 k 2", 0);
    expect("MGET k other", array(bulk("two\0\r\n\377"), nil()));
    expect("GETDEL k", bulk("two\0\r\n\377"));
    expect("EXISTS k", 0);
    expectError("SET k v NX XX", "ERR syntax error");
    expectError("MGET", "ERR wrong number of arguments for 'mget' command");
  }

  @Test
  void returnsValuesOfSizesAroundBufferBoundariesIntact() {
    for (int size : new int[] {0, 1023, 1024, 65_535, 65_536, 65_537, 1 << 20}) {
      String value = "0123456".repeat(size / 7 + 1).substring(0, size);
      assertThat(client.call("SET", "k", value)).isEqualTo(OK);
      expect("GET k", bulk(value));
    }
  }

  @Test
  void countsOverTheWholeRangeOfALong() {
    expect("INCRBY n " + Long.MIN_VALUE, Long.MIN_VALUE);
    expectError("DECR n", "ERR increment or decrement would overflow");
    expect("INCR n", Long.MIN_VALUE + 1);
    expectError("DECRBY n " + Long.MIN_VALUE, "ERR decrement would overflow");
    expect("SET n 01", OK);
    expectError("INCR n", "ERR value is not an integer or out of range");
  }

  @Test
  void storesHashes() {
    expect("HSET h b x a 2", 2);
    expect("HINCRBY h a 5", 7);
    expectError("HINCRBY h b 1", "ERR hash value is not an integer");
    String fields = bulk("b") + bulk("x") + bulk("a") + bulk("7");
    expect("HGETALL h", (protocol == 3 ? "%2\r\n" : "*4\r\n") + fields);
    expectError("GET h", "WRONGTYPE Operation against a key holding the wrong kind of value");
    expect("HDEL h a b c", 2);
    expect("TYPE h", "+none\r\n");
  }

  @Test
  void storesSets() {
    expect("SADD s a b a", 2);
    expect("SMISMEMBER s a c", array(integer(1), integer(0)));
    expect("SREM s b", 1);
    expect("SMEMBERS s", (protocol == 3 ? "~1\r\n" : "*1\r\n") + bulk("a"));
  }

  @Test
  void storesSortedSets() {
    expect("ZADD z 2 b 1.5 \377 1.5 a inf c", 4);
    expect("ZRANGE z 0 -1", strings("a", "\377", "b", "c"));
    expect("ZREVRANK z a", 3);
    expect(
        "ZRANGE z (inf -inf BYSCORE REV LIMIT 2 5 WITHSCORES",
        protocol == 3 ? array(array(bulk("a"), ",1.5\r\n")) : strings("a", "1.5"));
    expectError("ZINCRBY z -inf c", "ERR resulting score is not a number (NaN)");
    expect("ZREMRANGEBYSCORE z (1.5 +inf", 2);
    expect("ZREMRANGEBYRANK z 0 -1", 2);
    expect("EXISTS z", 0);
  }

  @Test
  void keepsATtlThroughChangesAndLosesItOnReplacement() {
    expect("SET k 1 EX 1000", OK);
    expect("INCR k", 2);
    expect("SET k 3 KEEPTTL", OK);
    assertThat(Frames.number(call("TTL k"))).isBetween(900L, 1000L);
    assertThat(Frames.number(call("PTTL k"))).isBetween(900_000L, 1_000_000L);
    expect("EXPIRE k 2000 NX", 0);
    expect("EXPIRE k 2000 LT", 0);
    expect("EXPIRE k 2000 XX GT", 1);
    expect("SET k 4", OK);
    expect("PTTL k", -1);
    expect("EXPIRE k 0", 1);
    expect("PTTL k", -2);
    expectError("SET k v EX 0", "ERR invalid expire time in 'set' command");
    expectError("EXPIRE k " + Long.MAX_VALUE, "ERR invalid expire time in 'expire' command");
  }

  @Test
  void neverShowsAnExpiredKey() {
    assertThat(Frames.exchange(client, "SET k 5 PXAT 1", "KEYS *", "SCAN 0", "INCR k", "TTL k"))
        .containsExactly(OK, array(), array(bulk("0"), array()), integer(1), integer(-1));
  }

  @Test
  void removesExpiredKeysThatNobodyAsksFor() {
    expect("SET brief v PX 10", OK);
    expect("SET lasting v EX 1000", OK);
    await().pollInterval(Duration.ofMillis(5)).until(() -> call("DBSIZE"), integer(1)::equals);
    expect("KEYS *", strings("lasting"));
  }

  @Test
  void keepsDatabasesApart() {
    expect("SET k zero", OK);
    expect("SELECT 15", OK);
    expect("SET k fifteen NX", OK);
    expect("FLUSHDB", OK);
    expect("DBSIZE", 0);
    expectError("SELECT 16", "ERR DB index is out of range");
    expect("SELECT 0", OK);
    expect("GET k", bulk("zero"));
  }

  @Test
  void scansEveryLastingKeyWhileOthersComeAndGo() {
    List<String> lasting = IntStream.range(0, 100).mapToObj(i -> "lasting:" + i).toList();
    client.pipeline(
        lasting.stream().map(key -> List.of("MSET", key, "v", "-" + key, "v")).toList());
    List<String> seen = new ArrayList<>();
    String cursor = "0";
    int step = 0;
    do {
      List<String> page = Frames.texts(call("SCAN " + cursor + " MATCH l* COUNT 9 TYPE string"));
      cursor = page.getFirst();
      seen.addAll(page.subList(1, page.size()));
      String key = lasting.get(step++ * 7 % 100);
      Frames.exchange(client, "DEL -" + key, "SET " + key + " w", "SET new:" + step + " v");
    } while (!cursor.equals("0"));
    assertThat(seen).hasSameElementsAs(lasting);
    assertThat(step).isGreaterThan(5);
  }
}
