package dev.heatsink.admin;

import dev.heatsink.core.link.Dialer;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.LinkException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One request to the admin port, and its answer. */
record Exchange(HttpServerRequest request) {
  private static final long RETRY_MILLIS = 20;

  /** Gives one char for each byte, as a key may be any bytes. */
  String parameter(String name, String otherwise) {
    try {
      return request.setParamsCharset("ISO-8859-1").getParam(name, otherwise);
    } catch (IllegalArgumentException badlyEncoded) {
      return "";
    }
  }

  boolean isSet(String flag) {
    return parameter(flag, "").equals("true");
  }

  void text(int status, String line) {
    respond(status, "text/plain; charset=utf-8").end(line + "\n");
  }

  void json(int status, Object body) {
    respond(status, "application/json").end(Json.encode(body) + "\n");
  }

  /** Answers with the work's result, or with 409, {@code failed} and the failure's message. */
  void report(String failed, CompletableFuture<?> work) {
    Future.fromCompletionStage(work, Vertx.currentContext())
        .onSuccess(result -> json(200, result))
        .onFailure(failure -> text(409, failed + ": " + Failures.describe(failure)));
  }

  /**
   * As {@link #report}, for work that may be repeated. An origin that has just come back is still
   * taken for unreachable, so that failure counts only once the dialer's pause is over.
   */
  void reportPatiently(String failed, Supplier<CompletableFuture<?>> work) {
    tryUntil(System.nanoTime() + Dialer.LONGEST_PAUSE.toNanos(), failed, work);
  }

  private void tryUntil(long deadline, String failed, Supplier<CompletableFuture<?>> work) {
    Context context = Vertx.currentContext();
    CompletableFuture<?> attempt = work.get();
    Future.fromCompletionStage(attempt, context)
        .onComplete(
            result -> {
              if (result.failed() && isUnsent(result.cause()) && System.nanoTime() - deadline < 0) {
                context.owner().setTimer(RETRY_MILLIS, timer -> tryUntil(deadline, failed, work));
              } else {
                report(failed, attempt);
              }
            });
  }

  private static boolean isUnsent(Throwable failure) {
    return Failures.unwrap(failure) instanceof LinkException link
        && link.reply().isError("ERR Heatsink cannot reach the origin");
  }

  HttpServerResponse respond(int status, String type) {
    return request
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", type)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Cache-Control", "no-store");
  }
}
