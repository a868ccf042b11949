package dev.heatsink.node;

import dev.heatsink.core.link.Failures;
import dev.heatsink.origin.OriginMonitor;
import dev.heatsink.origin.OriginUri;
import dev.heatsink.salt.Protocol;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Leaves an origin as if no key had ever been salted. It needs no node. */
public final class Rollback {
  private Rollback() {}

  /**
   * Folds every salt, and returns how many there were. It may be repeated.
   *
   * @throws IllegalArgumentException if the URI is malformed
   * @throws StartException if the origin cannot be used
   */
  public static int foldAll(String origin, Security security) {
    OriginUri uri = OriginUri.parse(origin);
    try {
      return OriginVisit.run(uri, security, Rollback::foldAll);
    } catch (CompletionException failure) {
      throw new StartException(
          "cannot fold at " + uri + ": " + Failures.describe(failure), failure);
    }
  }

  private static CompletableFuture<Integer> foldAll(OriginVisit visit) {
    OriginMonitor.Problem problem = visit.problem();
    if (problem != null) {
      throw new IllegalStateException(problem.description());
    }
    return new Protocol(visit.courier()::ask).foldAllForGood();
  }
}
