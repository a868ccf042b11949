package dev.heatsink.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** One tab of headless Chromium, driven over its DevTools protocol. CHROMIUM names the program. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String FLAGS =
      "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
          + " --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server"
          + " --remote-debugging-port=0 --window-size=1280,900";

  /** Every URL that the tab has asked for. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** Uncaught exceptions, and whatever the Content-Security-Policy had to block. */
  final List<String> errors = new CopyOnWriteArrayList<>();

  private final Map<Integer, CompletableFuture<JsonObject>> calls = new ConcurrentHashMap<>();
  private final Vertx vertx = Vertx.vertx();
  private final WebSocketClient client = vertx.createWebSocketClient();
  private final Process process;
  private WebSocket socket;
  private String session;
  private int lastCall;

  Browser(Path profile) throws IOException {
    List<String> command = new ArrayList<>(List.of(FLAGS.split(" ")));
    command.add(0, System.getenv().getOrDefault("CHROMIUM", "chromium"));
    command.add("--user-data-dir=" + profile);
    command.add("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // as root, Chromium does not start without it
    }
    command.add("about:blank");
    Path log = profile.resolve("chromium.log");
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      attach(profile.resolve("DevToolsActivePort"));
    } catch (RuntimeException failure) {
      close();
      throw new IllegalStateException("Chromium said: " + Files.readString(log), failure);
    }
  }

  void open(String url) {
    call("Page.navigate", JsonObject.of("url", url));
  }

  Object evaluate(String script) {
    JsonObject outcome =
        call("Runtime.evaluate", JsonObject.of("expression", script, "returnByValue", true));
    assertThat(outcome.getJsonObject("exceptionDetails")).as(script).isNull();
    return outcome.getJsonObject("result").getValue("value");
  }

  /** Returns the text that a person sees in an element: none if it is hidden or missing. */
  String text(String selector) {
    return (String)
        evaluate(
            "[...document.querySelectorAll('%s')].filter(e => e.checkVisibility())"
                    .formatted(selector)
                + ".map(e => e.innerText).join(' ').replace(/\\s+/g, ' ')");
  }

  void awaitText(String selector, String... parts) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(text(selector)).as("errors: " + errors).contains(parts));
  }

  @Override
  public void close() {
    vertx.close().await();
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy(); // not by force, so that it ends its own processes and leaves no files
    process.onExit().completeOnTimeout(process, PATIENCE.toSeconds(), SECONDS).join();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly); // or one may write to a profile being deleted
  }

  private void attach(Path portFile) throws IOException {
    await()
        .atMost(PATIENCE)
        .failFast(() -> !process.isAlive())
        .until(() -> Files.exists(portFile) && Files.readAllLines(portFile).size() == 2);
    List<String> portAndPath = Files.readAllLines(portFile);
    socket =
        client
            .connect(
                new WebSocketConnectOptions()
                    .setHost("127.0.0.1")
                    .setPort(Integer.parseInt(portAndPath.get(0)))
                    .setURI(portAndPath.get(1))
                    .setAllowOriginHeader(false))
            .await();
    socket.textMessageHandler(message -> onMessage(new JsonObject(message)));
    JsonObject tab = call("Target.createTarget", JsonObject.of("url", "about:blank"));
    session = call("Target.attachToTarget", tab.put("flatten", true)).getString("sessionId");
    List.of("Network", "Runtime", "Log").forEach(part -> call(part + ".enable", JsonObject.of()));
  }

  private JsonObject call(String method, JsonObject parameters) {
    CompletableFuture<JsonObject> reply = new CompletableFuture<>();
    calls.put(++lastCall, reply);
    JsonObject request = JsonObject.of("id", lastCall, "method", method, "params", parameters);
    socket.writeTextMessage(
        (session == null ? request : request.put("sessionId", session)).encode());
    JsonObject answer = reply.orTimeout(PATIENCE.toSeconds(), SECONDS).join();
    assertThat(answer.getJsonObject("error")).as(method).isNull();
    return answer.getJsonObject("result");
  }

  private void onMessage(JsonObject message) {
    JsonObject event = message.getJsonObject("params");
    switch (message.getString("method", "reply")) {
      case "reply" -> calls.remove(message.getInteger("id")).complete(message);
      case "Network.requestWillBeSent" ->
          requests.add(event.getJsonObject("request").getString("url"));
      case "Runtime.exceptionThrown" -> errors.add(event.encode());
      case "Log.entryAdded" -> {
        if (event.getJsonObject("entry").getString("source").equals("security")) {
          errors.add(event.encode());
        }
      }
      default -> {}
    }
  }
}
