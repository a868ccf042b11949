package dev.heatsink.salt;

import dev.heatsink.core.link.Guard;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.core.route.HashSlot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The origin as the protocol sees it: single steps, each atomic, that fail on an error reply. */
@FunctionalInterface
public interface Store {
  /** Sends a command as the node's own user. The reply is in RESP3. */
  CompletableFuture<Reply> ask(int slot, byte[] command);

  /** Runs a command whose first argument is its key. */
  default CompletableFuture<Reply> run(List<String> command) {
    return ask(HashSlot.of(command.get(1)), Resp.command(command)).thenApply(Store::unlessError);
  }

  default CompletableFuture<Reply> run(String... command) {
    return run(List.of(command));
  }

  /** Gives whether the guard held, and so the commands ran. */
  default CompletableFuture<Boolean> runIf(Guard guard, List<List<String>> commands) {
    return guard
        .run(frame -> ask(HashSlot.of(guard.key()), frame), commands)
        .thenApply(reply -> unlessError(reply).type() == '*');
  }

  default CompletableFuture<Map<String, String>> hash(String key) {
    return run("HGETALL", key).thenApply(Reply::textMap);
  }

  private static Reply unlessError(Reply reply) {
    if (reply.isError()) {
      throw new SaltException(reply.text());
    }
    return reply;
  }
}
