package dev.heatsink.admin;

import static java.util.Objects.requireNonNull;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * The admin port's front page and its assets. They hold no data, so they need no token: the page
 * gets its figures from {@code /api}.
 */
final class Dashboard {
  private static final String OWN = "/dev/heatsink/admin/dashboard/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  private static final List<String> ASSETS =
      List.of(
          "api.js",
          "dom.js",
          "format.js",
          "headline.js",
          "icon.svg",
          "keys.js",
          "main.js",
          "ring.js",
          "rules.js",
          "shares.js",
          "steering.js",
          "style.css",
          "traffic.js",
          "widgets.js");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  /** With trusted types and no policy to make them, the browser turns no string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private Dashboard() {}

  static void addTo(Routes routes) {
    serve(routes, "/", OWN + "index.html");
    ASSETS.forEach(name -> serve(routes, "/dashboard/" + name, OWN + name));
    serve(routes, "/dashboard/uplot.js", UPLOT + "uPlot.esm.js");
    serve(routes, "/dashboard/uplot.css", UPLOT + "uPlot.min.css");
  }

  private static void serve(Routes routes, String path, String resource) {
    String type = requireNonNull(TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)));
    Buffer content = read(resource);
    routes.add(
        Routes.Kind.OPEN,
        path,
        exchange ->
            exchange
                .respond(200, type)
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("Referrer-Policy", "no-referrer")
                .end(content));
  }

  private static Buffer read(String resource) {
    try (InputStream in = Dashboard.class.getResourceAsStream(resource)) {
      return Buffer.buffer(requireNonNull(in, resource + " is missing").readAllBytes());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
