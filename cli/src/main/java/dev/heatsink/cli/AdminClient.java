package dev.heatsink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heatsink.admin.AdminAccess;
import dev.heatsink.cli.Setting.Mistake;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code --admin} option, and requests to the node that it names. */
class AdminClient {
  /** For a command that names keys, which can be any bytes. */
  static final class ForKeys extends AdminClient {
    @Option(
        names = "--escaped",
        description = "Read keys as top prints them: \\xNN is a byte, and \\\\ is a backslash.")
    boolean escaped;

    @Override
    String query(String... parameters) {
      String query = super.query(parameters);
      return escaped && !query.isEmpty() ? query + "&escaped=true" : query;
    }
  }

  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_BODY_BYTES = 16 << 20;

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // picocli sets it
  CommandSpec spec;

  @Option(
      names = "--admin",
      paramLabel = "URL",
      description = "The admin port of any node of the tier (http://127.0.0.1:8380).")
  String url = "http://127.0.0.1:8380";

  @Option(
      names = "--admin-token",
      paramLabel = "TOKEN",
      description = "The node's admin token, if it has one (HEATSINK_ADMIN_TOKEN).")
  @Nullable String token;

  @Option(
      names = "--admin-token-file",
      paramLabel = "FILE",
      description = "A file that holds it, which other users cannot see.")
  @Nullable String tokenFile;

  JsonObject ring() {
    return get("/api/ring", "nodes");
  }

  /** Asks a node to drain, and returns which node that is. */
  JsonObject drain(String node) {
    return post("/api/drain", "id", "node", node);
  }

  /** Has a key salted, and returns its ways. With 0, the node chooses them. */
  int salt(String key, int ways) {
    return post("/api/salt", "ways", "key", key, "ways", Integer.toString(ways)).getInteger("ways");
  }

  /** Has a key folded, and returns whether it was salted. */
  boolean fold(String key) {
    return post("/api/fold", "wasSalted", "key", key).getBoolean("wasSalted");
  }

  /** Asks a question. The parameters are names and values in turn. */
  JsonObject get(String path, String expectedField, String... parameters) {
    return request("GET", path + query(parameters), expectedField);
  }

  /** Gives an order. The parameters are names and values in turn. */
  JsonObject post(String path, String expectedField, String... parameters) {
    return request("POST", path + query(parameters), expectedField);
  }

  String query(String... parameters) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (int i = 0; i < parameters.length; i += 2) {
      query.add(parameters[i] + "=" + URLEncoder.encode(parameters[i + 1], UTF_8));
    }
    return query.toString();
  }

  private JsonObject request(String method, String path, String expectedField) {
    if (!url.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?/?")) {
      throw new ParameterException(
          spec.commandLine(), "--admin must be a URL such as http://127.0.0.1:8380");
    }
    String authorization = authorization();
    String where = url.replaceAll("^\\w+://|/$", "");
    try {
      HttpURLConnection http =
          (HttpURLConnection) URI.create(url).resolve(path).toURL().openConnection(Proxy.NO_PROXY);
      http.setConnectTimeout(TIMEOUT_MILLIS);
      http.setReadTimeout(TIMEOUT_MILLIS);
      http.setInstanceFollowRedirects(false);
      http.setRequestMethod(method);
      http.setRequestProperty("X-Heatsink-Admin", "1");
      if (authorization != null) {
        http.setRequestProperty("Authorization", authorization);
      }
      int status = http.getResponseCode();
      String body = bodyOf(http, status);
      if (status >= 300) {
        throw new CommandFailure(
            where + " answered " + status + ": " + body.lines().findFirst().orElse(""));
      }
      JsonObject json = new JsonObject(body);
      if (!json.containsKey(expectedField)) {
        throw new DecodeException();
      }
      return json;
    } catch (IOException | IllegalArgumentException unreachable) {
      throw new CommandFailure(
          "no admin port answers at %s (%s); name a running node with --admin"
              .formatted(where, unreachable.getMessage()));
    } catch (DecodeException foreign) {
      throw new CommandFailure(where + " is not the admin port of a Heatsink node");
    }
  }

  // The token is checked here, since the HTTP client's error for a bad header would quote it.
  private @Nullable String authorization() {
    try {
      String given =
          tokenFile == null ? token : SmallFile.read(tokenFile, "--admin-token-file").strip();
      return given == null ? null : "Bearer " + AdminAccess.checkToken(given);
    } catch (IllegalArgumentException | Mistake malformed) {
      throw new ParameterException(spec.commandLine(), malformed.getMessage());
    }
  }

  private static String bodyOf(HttpURLConnection http, int status) throws IOException {
    try (InputStream in = status >= 400 ? http.getErrorStream() : http.getInputStream()) {
      return in == null ? "" : new String(in.readNBytes(MAX_BODY_BYTES), UTF_8);
    }
  }
}
