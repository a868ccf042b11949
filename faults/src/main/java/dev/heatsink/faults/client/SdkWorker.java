package dev.heatsink.faults.client;

import dev.heatsink.client.Cache;
import dev.heatsink.client.Codec;
import dev.heatsink.client.Heatsink;
import dev.heatsink.client.HeatsinkException;
import dev.heatsink.client.UnknownOutcomeException;
import dev.heatsink.core.link.Failures;
import dev.heatsink.faults.client.Keys.Group;
import dev.heatsink.faults.history.Call;
import dev.heatsink.faults.history.Call.Verb;
import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Makes overlapping calls of the SDK, which have no order among themselves. A batch has at most one
 * for each stale cell, so those follow each other, and the SDK's session rules apply to them.
 */
final class SdkWorker extends Worker {
  /** The SDK's objects, which outlive a round. */
  record Sdk(Heatsink client, Cache<String> exact, Cache<String> near) {
    Sdk(Heatsink client) {
      this(
          client,
          client.cache("", Codec.string()).build(),
          client.cache("", Codec.string()).maxStaleness(Keys.STALENESS).build());
    }
  }

  /** Adds have a worker of their own, so that they go on while reads are held up. */
  enum Role {
    ADDS,
    OTHERS
  }

  private static final int ADDS_PER_BATCH = 24;

  private final Sdk sdk;
  private final Role role;

  SdkWorker(int number, Keys keys, long seed, Sdk sdk, Role role) {
    super("sdk", number, keys, seed);
    this.sdk = sdk;
    this.role = role;
  }

  @Override
  List<Call> choose() {
    if (role == Role.ADDS) {
      return Stream.generate(() -> call(anyTotal(0), true)).limit(ADDS_PER_BATCH).toList();
    }
    List<Call> calls = new ArrayList<>();
    for (Group group :
        List.of(keys.groups().getFirst(), any(keys.groups().subList(1, Keys.GROUPS)))) {
      group.quiet().forEach(cell -> calls.add(call(cell, oneIn(60))));
      group.busy().forEach(cell -> calls.add(call(cell, oneIn(3))));
    }
    if (oneIn(2)) {
      calls.add(call(anyTotal(oneIn(4) ? 1 : 0), false));
    }
    return List.copyOf(calls);
  }

  @Override
  List<Result> send(List<Call> calls) {
    List<CompletableFuture<Result>> started = calls.stream().map(this::start).toList();
    return started.stream().map(CompletableFuture::join).toList();
  }

  @Override
  List<Call> readsOf(List<Cell> cells) {
    return cells.stream().map(cell -> call(cell, false)).toList();
  }

  private Call call(Cell cell, boolean writing) {
    String session = cell.kind() == Cell.Kind.STALE ? name : Call.UNORDERED;
    return writing ? write(session, cell) : read(session, cell);
  }

  private CompletableFuture<Result> start(Call call) {
    return (call.verb() == Verb.READ ? get(call.cell()) : change(call.cell(), call.argument()))
        .thenApply(Result::done)
        .exceptionally(failure -> failed(call, failure));
  }

  private CompletableFuture<Long> get(Cell cell) {
    String key = cell.key();
    return switch (cell.kind()) {
      case REGISTER, STALE ->
          cache(cell).getAsync(key).thenApply(v -> v == null ? Cell.ABSENT : Long.parseLong(v));
      case COUNTER, SUM -> sdk.client.counter(key).getAsync();
      case HASH -> sdk.client.counters(key).getAsync(cell.field());
      case BOARD ->
          sdk.client.leaderboard(key).scoreAsync(cell.field()).thenApply(score -> score.orElse(0));
    };
  }

  private CompletableFuture<Long> change(Cell cell, long argument) {
    String key = cell.key();
    CompletableFuture<?> change =
        switch (cell.kind()) {
          case REGISTER, STALE -> cache(cell).putAsync(key, Long.toString(argument));
          case COUNTER -> sdk.client.counter(key).addAndGetAsync(argument);
          case SUM -> sdk.client.counter(key).addAsync(argument);
          case HASH -> sdk.client.counters(key).addAsync(cell.field(), argument);
          case BOARD -> sdk.client.leaderboard(key).addAsync(cell.field(), argument);
        };
    return change.thenApply(reply -> reply instanceof Long total ? total : Long.valueOf(0));
  }

  private Cache<String> cache(Cell cell) {
    return cell.kind() == Cell.Kind.STALE ? sdk.near : sdk.exact;
  }

  private static Result failed(Call call, Throwable failure) {
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof UnknownOutcomeException) {
      return Result.UNKNOWN;
    }
    return cause instanceof HeatsinkException ? Result.refused() : Result.garbled(call, failure);
  }
}
