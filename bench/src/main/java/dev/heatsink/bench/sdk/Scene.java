package dev.heatsink.bench.sdk;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a verb works on. Its two pieces of Lua run for each key {@code k}, whose number is
 * {@code id} and whose {@linkplain #value value} is {@code v}; {@code r} calls Redis.
 *
 * @param keys how many there are, or zero for one for each call
 * @param before statements that give a key its state, from nothing
 * @param after what must be true after a turn; null if calls only read
 */
record Scene(int keys, int valueBytes, String before, @Nullable String after) {
  /** As Spring begins the keys of a cache named {@code verb}. */
  static final String PREFIX = "verb::";

  private static final int HOT_KEYS = 100;
  private static final int USUAL_BYTES = 100;

  @SuppressWarnings("InlineFormatString")
  private static final String FOR_EACH_KEY =
      """
      local r, passed, filler = redis.call, 0, string.rep('x', %d)
      for number = 0, %d - 1 do
        local id = tostring(number)
        local k, v = '%s' .. id, id .. string.sub(filler, #id + 1)
        %s
      end
      return passed
      """;

  /** A few keys that calls read again and again. */
  static Scene reading(String before) {
    return new Scene(HOT_KEYS, USUAL_BYTES, before, null);
  }

  /** A key for each call, so that nothing is combined, and a lost write shows. */
  static Scene writing(String before, String after) {
    return new Scene(0, USUAL_BYTES, before, after);
  }

  Scene withKeys(int count) {
    return new Scene(count, valueBytes, before, after);
  }

  Scene withValuesOf(int bytes) {
    return new Scene(keys, bytes, before, after);
  }

  int keysFor(int calls) {
    return keys == 0 ? calls : keys;
  }

  String value(String id) {
    return id + "x".repeat(valueBytes - id.length());
  }

  void set(RedisCommands<String, String> redis, int calls) {
    forEachKey(redis, calls, "r('DEL', k) " + before);
  }

  /** Throws unless a turn has left every key as it should, and sets the scene for the next. */
  void checkAndReset(RedisCommands<String, String> redis, int calls) {
    if (after != null) {
      long right = forEachKey(redis, calls, "if " + after + " then passed = passed + 1 end");
      if (right != keysFor(calls)) {
        throw new IllegalStateException(
            "only " + right + " of " + keysFor(calls) + " keys have " + after);
      }
      set(redis, calls);
    }
  }

  void strike(RedisCommands<String, String> redis, int calls) {
    forEachKey(redis, calls, "r('DEL', k)");
  }

  private long forEachKey(RedisCommands<String, String> redis, int calls, String statements) {
    String script = FOR_EACH_KEY.formatted(valueBytes, keysFor(calls), PREFIX, statements);
    return redis.<Long>eval(script, ScriptOutputType.INTEGER);
  }
}
