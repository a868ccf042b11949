package dev.heatsink.admin;

import dev.heatsink.core.link.Comeback;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.LinkException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.Json;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** One request to the admin port, and its answer. */
record Exchange(HttpServerRequest request) {
  /** Gives one char for each byte, as a key may be any bytes. */
  String parameter(String name, String otherwise) {
    try {
      return request.setParamsCharset("ISO-8859-1").getParam(name, otherwise);
    } catch (IllegalArgumentException badlyEncoded) {
      return "";
    }
  }

  /** Gives a parameter that is a key or a part of one, which the request may have escaped. */
  String key(String name, String otherwise) {
    String text = parameter(name, otherwise);
    return isSet("escaped") ? KeyText.parse(text) : text;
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

  /** As {@link #report}, for work that may be repeated: it allows for a {@link Comeback}. */
  <T> void reportPatiently(String failed, Supplier<CompletableFuture<T>> work) {
    Context context = Vertx.currentContext();
    Executor loop = task -> context.runOnContext(_ -> task.run());
    report(failed, Comeback.allow(loop, work, LinkException::isUnsent));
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
