package dev.heatsink.admin;

import dev.heatsink.core.link.Address;
import dev.heatsink.tier.Listing;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Asks the other members' admin ports, for the directory must hold no key's name. An answer is
 * bounded in time and size, and one that does not come is a problem to show, not a failure. The
 * admin loop owns it.
 */
final class Peers {
  static final long TIMEOUT_MILLIS = 1500;
  static final int MOST_BYTES = 4 << 20;

  /** Shorter than a server waits, so that no request is sent on a connection that it is closing. */
  private static final int IDLE_SECONDS = 10;

  /** Has a member's body, or else why there is none and what to do about that. */
  record Answer(Listing member, @Nullable JsonObject body, @Nullable String problem) {
    static List<JsonObject> bodies(List<Answer> answers) {
      return answers.stream().map(Answer::body).filter(Objects::nonNull).toList();
    }
  }

  /** An answer that is of no use. The message is for the operator. */
  private static final class Unusable extends RuntimeException {
    Unusable(String problem) {
      super(problem, null, false, false);
    }
  }

  private final HttpClient http;
  private final @Nullable String token;

  Peers(Vertx vertx, @Nullable String token) {
    this.http = vertx.createHttpClient(new HttpClientOptions().setKeepAliveTimeout(IDLE_SECONDS));
    this.token = token;
  }

  /** Marks a body as this member's, so that another process at its admin address is not counted. */
  static JsonObject signed(JsonObject body, Listing self) {
    return body.put("run", self.run());
  }

  /** Gets {@code uri} from a member. It never fails. */
  Future<Answer> ask(Listing self, Listing member, String uri) {
    Address admin = member.admin();
    if (admin == null) {
      return problem(member, "it lists no admin port; upgrade it");
    }
    if (Requester.isLoopback(admin.host())
        && !Requester.isLoopback(member.host())
        && !member.host().equals(self.host())) {
      return problem(
          member,
          "its admin port is on its own machine's loopback; start it with an --admin-bind that the"
              + " other nodes can reach, and all nodes with one --admin-token");
    }
    RequestOptions options =
        new RequestOptions()
            .setHost(admin.host())
            .setPort(admin.port())
            .setURI(uri)
            .setConnectTimeout(TIMEOUT_MILLIS);
    if (token != null) {
      options.putHeader("Authorization", "Bearer " + token);
    }
    Future<HttpClientRequest> request = http.request(options);
    return request
        .compose(HttpClientRequest::send)
        .compose(Peers::read)
        .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
        .map(body -> new Answer(member, parse(body, member), null))
        .onFailure(_ -> request.onSuccess(abandoned -> abandoned.connection().close()))
        .recover(failure -> problem(member, describe(admin, failure)));
  }

  private static Future<Buffer> read(HttpClientResponse response) {
    Promise<Buffer> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    response.exceptionHandler(whole::tryFail);
    if (response.statusCode() != 200) {
      return Future.failedFuture(new Unusable(refusal(response.statusCode())));
    }
    response
        .endHandler(_ -> whole.tryComplete(body))
        .handler(chunk -> {
          if (body.length() + chunk.length() > MOST_BYTES) {
            whole.tryFail(new Unusable("sends more than a node would"));
          } else {
            body.appendBuffer(chunk);
          }
        });
    return whole.future();
  }

  private static String refusal(int status) {
    return switch (status) {
      case 401, 403 -> "refuses this node; give all nodes the same --admin-token";
      case 404 -> "does not know the question; upgrade that node";
      default -> "answers with status " + status;
    };
  }

  private static JsonObject parse(Buffer body, Listing member) {
    JsonObject json = new JsonObject(body);
    if (!member.run().equals(json.getValue("run"))) {
      throw new Unusable("is another process's; if that lasts, check the node's --advertise");
    }
    return json;
  }

  private static String describe(Address admin, Throwable failure) {
    String port = "its admin port " + NetUtil.toSocketAddressString(admin.host(), admin.port());
    if (failure instanceof Unusable) {
      return port + " " + failure.getMessage();
    }
    if (failure instanceof DecodeException) {
      return port + " does not answer as a Heatsink node";
    }
    return "%s cannot be reached (%s); check that the node runs, and that the other nodes may connect"
        .formatted(
            port,
            failure instanceof TimeoutException
                ? "no answer in " + TIMEOUT_MILLIS + " ms"
                : failure.getMessage());
  }

  private static Future<Answer> problem(Listing member, String problem) {
    return Future.succeededFuture(new Answer(member, null, problem));
  }
}
