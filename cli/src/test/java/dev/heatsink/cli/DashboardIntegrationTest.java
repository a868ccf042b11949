package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heatsink.node.Node;
import dev.heatsink.node.NodeSettings;
import dev.heatsink.testkit.Ports;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A node's page in Chromium. A proxy passes on the node's assets and headers, and plays its API, so
 * that every panel has figures. {@link DemoIntegrationTest} shows the page with the real API.
 */
class DashboardIntegrationTest {
  private static final String HOSTILE = "</td><img src=x onerror=\"document.title='run'\">&amp;";
  private static final String CHART_HAS_A_WARM_LINE =
      """
      [...document.querySelectorAll('#chart canvas')].some(canvas => canvas.width > 0 &&
        canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data
          .some((red, i, rgba) => i % 4 == 0 && red > rgba[i + 2] + 100 && rgba[i + 3] == 255))
      """;

  private static Node node;
  private static Browser browser;

  private final Map<String, JsonObject> api = new ConcurrentHashMap<>();
  private volatile String token;
  private HttpServer proxy;
  private String url;

  @BeforeAll
  static void start(@TempDir Path profile) throws IOException {
    node = Node.start(NodeSettings.builder().port(0).adminPort(0).threads(1).build());
    browser = new Browser(profile);
  }

  @AfterAll
  static void stop() {
    node.close();
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void startProxy() throws IOException {
    for (String name : List.of("tier", "steering", "rules")) {
      try (InputStream in = getClass().getResourceAsStream("/dashboard/" + name + ".json")) {
        String json = new String(in.readAllBytes(), UTF_8);
        api.put("/api/" + name, new JsonObject(json.replace("\"HOSTILE\"", Json.encode(HOSTILE))));
      }
    }
    listen(Ports.free()); // no other socket takes it while the proxy is down
    url = "http://127.0.0.1:" + proxy.getAddress().getPort() + "/";
    browser.open("about:blank");
    browser.requests.clear();
  }

  @AfterEach
  void nothingWentWrongInThePage() {
    proxy.stop(0);
    assertThat(browser.errors).isEmpty();
    assertThat(browser.requests).allMatch(request -> request.startsWith(url));
  }

  @Test
  void everyPanelShowsItsFiguresAndNamesStayText() {
    browser.open(url);

    browser.awaitText(
        "#headline", HOSTILE, "38,000 reads", "storefront as web on 10.0.2.7", "Pinned");
    assertThat(browser.text("#totals")).contains("50,000", "4,000", "92%");
    assertThat(browser.text("#ring")).contains("1.6×", "10.0.0.1:6380 40K/s");
    assertThat(browser.text("#keys"))
        .contains(HOSTILE + " 38,000 2 7.6 MB", "lock:\\x00\\xff", "A script");
    assertThat(browser.text("#nodes"))
        .contains("6,000 40,000 62% v12", "v11, behind", "cannot be read");
    assertThat(browser.text("#primaries, #primary-skew")).contains("1.5×", "47,000 3,000 75%");
    assertThat(browser.text("#prefixes")).contains(HOSTILE + " 45,000 2 9.0 MB 90%");
    assertThat(browser.text("#users")).contains("web 35,000 900 7.0 MB 72%");
    assertThat(browser.text("#sdks")).contains("v9, behind 1 10.0.2.8:40112", HOSTILE);
    assertThat(browser.text("#steering")).contains("observe", "on this node", HOSTILE, "oncall");
    assertThat(browser.text("#rules"))
        .contains("40% 81,000 17 3 5", "the target is full", "10.0.0.2:6380 v6, behind", HOSTILE);
    assertThat(browser.evaluate("document.querySelectorAll('main img').length")).isEqualTo(0);
    assertThat(browser.evaluate("document.title")).isEqualTo("Heatsink");
    assertThat(browser.requests).contains(url + "dashboard/uplot.js");
    await().until(() -> browser.evaluate(CHART_HAS_A_WARM_LINE).equals(true));
  }

  @Test
  void itFollowsTheTierAndHidesWhatIsEmpty() {
    browser.open(url);
    browser.awaitText("h2", "Rules and moves", "Rollout and pins");
    browser.evaluate("getSelection().selectAllChildren(document.querySelector('#users .name'))");

    api.put("/api/steering", JsonObject.of("rollout", JsonArray.of(), "pins", JsonArray.of()));
    api.put("/api/rules", JsonObject.of("rules", JsonArray.of(), "moves", JsonArray.of()));
    api.put("/api/tier", api.get("/api/tier").copy().put("hotKeys", JsonArray.of()));

    browser.awaitText("#headline", "No key is hot", "The busiest prefix is " + HOSTILE);
    await().untilAsserted(() -> assertThat(browser.text("h2")).doesNotContain("Rules", "Rollout"));
    assertThat(browser.evaluate("getSelection().toString()")).isEqualTo("web");
  }

  @Test
  void itSaysWhenTheNodeStopsAnsweringAndRecovers() throws IOException {
    browser.open(url);
    browser.awaitText("#state", "live");

    int port = proxy.getAddress().getPort();
    proxy.stop(0);
    browser.awaitText("#problems", "is not answering", "The figures below are from");
    assertThat(browser.text("#state")).isEqualTo("offline");

    listen(port);
    browser.awaitText("#state", "live");
    assertThat(browser.text("#problems")).doesNotContain("answering").contains("details of 1 node");
  }

  @Test
  void itAsksForTheTokenAndKeepsItForTheTabOnly() {
    token = "right";
    browser.open(url);
    browser.awaitText("#login", "only with the admin token");

    enterToken("wrong");
    browser.awaitText("#login", "refused that token");
    assertThat(browser.text("main")).isEmpty();

    enterToken("right");
    browser.awaitText("#totals", "50,000");
    assertThat(browser.evaluate("Object.values(sessionStorage).join()")).isEqualTo("right");
    assertThat(browser.evaluate("localStorage.length + document.cookie")).isEqualTo("0");
    assertThat(browser.requests).noneMatch(request -> request.contains("right"));
  }

  @Test
  void thePageMayLoadNothingFromElsewhereAndMayNotBeFramed() throws IOException {
    URLConnection page = fromNode("/");
    assertThat(page.getHeaderField("Content-Security-Policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
        .doesNotContain("unsafe", "*");
    assertThat(page.getHeaderField("X-Frame-Options")).isEqualTo("DENY");
  }

  private static void enterToken(String text) {
    browser.evaluate("document.getElementById('token').value = '%s'".formatted(text));
    browser.evaluate("document.querySelector('#login button').click()");
  }

  private void listen(int port) throws IOException {
    proxy = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    proxy.createContext("/", this::answer);
    proxy.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    if (!api.containsKey(path)) {
      URLConnection asset = fromNode(path);
      List.of("Content-Type", "Content-Security-Policy", "X-Content-Type-Options")
          .forEach(name -> exchange.getResponseHeaders().set(name, asset.getHeaderField(name)));
      send(exchange, 200, asset.getInputStream().readAllBytes());
    } else if (token == null || ("Bearer " + token).equals(authorization)) {
      send(exchange, 200, api.get(path).encode().getBytes(UTF_8));
    } else {
      send(exchange, 401, "The admin token is needed".getBytes(UTF_8));
    }
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static URLConnection fromNode(String path) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + node.adminPort() + path);
    return uri.toURL().openConnection(Proxy.NO_PROXY);
  }
}
