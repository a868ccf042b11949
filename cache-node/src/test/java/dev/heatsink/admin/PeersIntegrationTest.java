package dev.heatsink.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heatsink.admin.Peers.Answer;
import dev.heatsink.core.link.Address;
import dev.heatsink.testkit.Ports;
import dev.heatsink.tier.Listing;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The other member is played by a server of the test's own. */
class PeersIntegrationTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String BODY = "{\"run\": \"run\"}";

  private final Vertx vertx = Vertx.vertx();
  private final Listing self = Listing.of("cache-1.invalid", 1, 0, "", 1);
  private final AtomicInteger connections = new AtomicInteger();

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void theTokenGoesAlongAndARefusalSaysWhatToDo() {
    Address admin =
        serve(request -> {
          boolean known = "Bearer secret".equals(request.getHeader("Authorization"));
          request.response().setStatusCode(known ? 200 : 401).end(BODY);
        });

    assertThat(ask("secret", LOOPBACK, admin).body()).isNotNull();
    assertThat(ask(null, LOOPBACK, admin).problem()).contains("same --admin-token");
    assertThat(ask("wrong", LOOPBACK, admin).problem()).isNotNull().doesNotContain("wrong");
  }

  @Test
  void loopbackIsDialledOnlyForAMemberOnThisMachine() {
    Address admin = serve(request -> request.response().end(BODY));

    assertThat(ask(null, "cache-2.invalid", admin).problem()).contains("--admin-bind");
    assertThat(connections).hasValue(0);
    assertThat(ask(null, self.host(), admin).body()).isNotNull();
  }

  @Test
  void anAnswerThatNeverEndsIsGivenUp() {
    AtomicBoolean closed = new AtomicBoolean();
    Address admin =
        serve(request -> {
          request.connection().closeHandler(_ -> closed.set(true));
          request.response().setChunked(true).write("{");
        });

    assertThat(ask(null, LOOPBACK, admin).problem()).contains("no answer in");
    await().untilTrue(closed);
  }

  @Test
  void whatIsNotTheMembersAnswerIsAProblem() {
    assertThat(problemWith(" ".repeat(Peers.MOST_BYTES) + BODY)).contains("more than a node");
    assertThat(problemWith("<html>")).contains("not answer as a Heatsink node");
    assertThat(problemWith("{\"run\": \"other\"}")).contains("another process");
    assertThat(ask(null, LOOPBACK, null).problem()).contains("upgrade");
    assertThat(ask(null, LOOPBACK, new Address(LOOPBACK, Ports.free())).problem())
        .contains("cannot be reached");
  }

  private String problemWith(String body) {
    return ask(null, LOOPBACK, serve(request -> request.response().end(body))).problem();
  }

  private Address serve(Consumer<HttpServerRequest> handler) {
    return new Address(
        LOOPBACK,
        vertx
            .createHttpServer()
            .connectionHandler(_ -> connections.incrementAndGet())
            .requestHandler(handler::accept)
            .listen(0, LOOPBACK)
            .await()
            .actualPort());
  }

  private Answer ask(String token, String host, Address admin) {
    Listing member = new Listing("0".repeat(40), "run", host, 2, 0, "", 1, false, admin);
    return new Peers(vertx, token).ask(self, member, "/api/node").await();
  }
}
