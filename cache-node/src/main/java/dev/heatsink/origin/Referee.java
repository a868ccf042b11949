package dev.heatsink.origin;

import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.Loop;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Asks the origin, as the node's own user, whether it would refuse a client's command. It never
 * grants anything: a command that passes still meets the origin's own check. A loop owns it.
 */
public final class Referee {
  private static final Reply NO_OBJECTION = Reply.status("OK");
  private static final Pattern DENIAL =
      Pattern.compile("(?s).* no permissions to (run|access) the '.*' (command|key)");

  /** Each question that the node's user may not ask adds to the origin's ACL LOG. */
  private static final long REBUFF_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Loop loop;
  private final Courier courier;
  private long silentUntil;

  public Referee(Loop loop, Courier courier) {
    this.loop = loop;
    this.courier = courier;
  }

  /** Gives a NOPERM error if the slot's primary is sure to refuse the command. It never fails. */
  public CompletableFuture<Reply> judge(Identity client, int slot, List<String> command) {
    if (loop.now() < silentUntil) {
      return CompletableFuture.completedFuture(NO_OBJECTION);
    }
    List<String> credentials = client.credentials();
    String user = credentials.size() == 2 ? credentials.getFirst() : "default";
    List<String> question = new ArrayList<>(List.of("ACL", "DRYRUN", user));
    question.addAll(command);
    return courier
        .ask(slot, Resp.command(question))
        .thenApply(this::verdict)
        .exceptionally(_ -> NO_OBJECTION);
  }

  private Reply verdict(Reply answer) {
    if (answer.isError("NO")) { // NOAUTH, NOPERM
      silentUntil = loop.now() + REBUFF_NANOS;
    }
    return !answer.isError() && DENIAL.matcher(answer.text()).matches()
        ? Reply.error("NOPERM " + answer.text())
        : NO_OBJECTION;
  }
}
