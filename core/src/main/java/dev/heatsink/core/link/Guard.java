package dev.heatsink.core.link;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import io.lettuce.core.codec.Base16;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The one thing that the directory, salts and leases ask of the origin: if a field of a hash has
 * this value, run these commands atomically. An absent field counts as empty. On Redis it is a
 * script; the embedded origin has a command that answers to the script's digest.
 *
 * @param otherKeys what else the commands touch, so that they wait while a move divides the slot
 */
public record Guard(String key, String field, String expected, List<String> otherKeys) {
  // After the guard, each command is its number of words and then the words.
  private static final String SCRIPT =
      """
      local found = redis.call('HGET', KEYS[1], ARGV[1]) or ''
      if found ~= ARGV[2] then return found end
      local replies, at = {}, 3
      while at <= #ARGV do
        local last = at + ARGV[at]
        replies[#replies + 1] = redis.call(unpack(ARGV, at + 1, last))
        at = last + 1
      end
      return replies
      """;

  public static final String DIGEST = Base16.digest(SCRIPT.getBytes(StandardCharsets.US_ASCII));

  public Guard(String key, String field, String expected) {
    this(key, field, expected, List.of());
  }

  /**
   * Gives an array of the commands' replies if they ran, the field's value if they did not, or an
   * error. Commands ahead of one that failed have run.
   */
  public CompletableFuture<Reply> run(
      Function<byte[], CompletableFuture<Reply>> origin, List<List<String>> commands) {
    return origin
        .apply(frame("EVALSHA", DIGEST, commands))
        .thenCompose(reply ->
            reply.isError("NOSCRIPT")
                ? origin.apply(frame("EVAL", SCRIPT, commands))
                : completedFuture(reply));
  }

  /** As {@link #run}, and also when the origin is out of memory. It is for a few small writes. */
  public CompletableFuture<Reply> runEvenIfFull(
      Function<byte[], CompletableFuture<Reply>> origin, List<List<String>> commands) {
    return run(origin, commands)
        .thenCompose(reply ->
            reply.isError() && reply.text().contains("OOM ")
                ? origin.apply(frame("EVAL", "#!lua flags=allow-oom\n" + SCRIPT, commands))
                : completedFuture(reply));
  }

  private byte[] frame(String name, String script, List<List<String>> commands) {
    List<String> words = new ArrayList<>(List.of(name, script, "" + (1 + otherKeys.size()), key));
    words.addAll(otherKeys);
    words.addAll(List.of(field, expected));
    for (List<String> command : commands) {
      words.add(Integer.toString(command.size()));
      words.addAll(command);
    }
    return Resp.command(words);
  }
}
