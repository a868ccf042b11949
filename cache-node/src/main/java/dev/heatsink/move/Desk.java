package dev.heatsink.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.heatsink.core.link.Loop;
import dev.heatsink.origin.Housekeeping;
import dev.heatsink.rules.RuleCopy;
import dev.heatsink.rules.RuleException;
import dev.heatsink.rules.RuleKeeper;
import dev.heatsink.rules.Rules;
import dev.heatsink.salt.SaltKeeper;
import dev.heatsink.tier.Census;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What the mover needs of its node. The mover's thread calls it, and waits for the admin loop. */
public record Desk(Loop admin, RuleKeeper keeper, SaltKeeper salts, Housekeeping directory) {
  private static final long LONGEST_STORING_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Returns the latest rules. */
  Rules rules() {
    Waiting.patientlyOn(admin, () -> keeper.change(same -> same));
    return keeper.map().rules();
  }

  long change(UnaryOperator<Rules> change) {
    return Waiting.on(admin, () -> keeper.change(change));
  }

  /** Returns once each of an origin's copies has this version of the rules. */
  void awaitStored(long version, String origin) {
    RuleException.require(
        await(() -> keeper.isStored(version, origin), LONGEST_STORING_NANOS),
        "the rules cannot be written to origin '" + origin + "': is it down, or out of memory?");
  }

  /** Returns whether a condition, which the admin loop tests, has come true in time. */
  boolean await(BooleanSupplier condition, long longestNanos) {
    long deadline = System.nanoTime() + longestNanos;
    while (!Waiting.on(admin, () -> completedFuture(condition.getAsBoolean()))) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      Waiting.forNanos(CHECK_NANOS);
    }
    return true;
  }

  /** Returns the fields of each of an origin's copies. */
  List<Map<String, String>> fields(String origin) {
    return copies(origin).stream().map(copy -> Waiting.patientlyOn(admin, copy::fields)).toList();
  }

  void set(String origin, String field, String value) {
    copies(origin)
        .forEach(
            copy -> Waiting.patientlyOn(admin, () -> copy.set(field, value).thenApply(_ -> true)));
  }

  void remove(String origin, Predicate<String> fields) {
    for (RuleCopy copy : copies(origin)) {
      for (String field :
          Waiting.patientlyOn(admin, copy::fields).keySet().stream().filter(fields).toList()) {
        Waiting.patientlyOn(admin, () -> copy.remove(field).thenApply(_ -> true));
      }
    }
  }

  void foldSalts(Predicate<String> keys) {
    Waiting.on(admin, () -> salts.foldWhere(keys).thenApply(_ -> true));
  }

  List<Census.Entry> census() {
    return Waiting.patientlyOn(admin, () -> Census.take(directory));
  }

  private List<RuleCopy> copies(String origin) {
    return Waiting.on(admin, () -> completedFuture(keeper.copies(origin)));
  }
}
