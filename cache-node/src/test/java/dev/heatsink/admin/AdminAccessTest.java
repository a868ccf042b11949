package dev.heatsink.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.MultiMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row has a peer, its headers, and what it gets of OPEN, PRIVATE and ORDER paths. */
class AdminAccessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          127.0.0.1       | Host=127.0.0.1:8380 X-Heatsink-Admin=1                       | 200 200 200
          0:0:0:0:0:0:0:1 | Host=[::1]:8380 X-Heatsink-Admin=1                           | 200 200 200
          0:0:0:0:0:0:0:1 | Host=[::1] X-Heatsink-Admin=1                                | 200 200 200
          127.0.0.1       | Host=LocalHost                                               | 200 200 403
          127.0.0.1       | X-Heatsink-Admin=1                                           | 200 403 403
          192.0.2.1       | Host=localhost X-Heatsink-Admin=1                            | 200 403 403
          192.0.2.1       | Host=node.example Authorization=Bearer_null                  | 200 403 403
          127.0.0.6       | Host=192.0.2.1:8380 X-Heatsink-Admin=1                       | 200 403 403
          127.0.0.1       | Host=localhost X-Heatsink-Admin=1 X-Forwarded-For=192.0.2.1  | 200 403 403
          127.0.0.1       | Host=localhost X-Heatsink-Admin=1 Forwarded=for=192.0.2.1    | 200 403 403
          127.0.0.1       | Host=Proxy.example:443 X-Heatsink-Admin=1                    | 200 403 403
          127.0.0.1       | Host=127.0.0.1.example X-Heatsink-Admin=1                    | 403 403 403
          127.0.0.1       | Host=localhost X-Heatsink-Admin=1 Origin=null                | 403 403 403
          127.0.0.1       | Host=localhost:1 Origin=http://localhost:2                   | 403 403 403
          127.0.0.1       | Host=localhost:1 X-Heatsink-Admin=1 Origin=http://localhost:1 | 200 200 403
          127.0.0.1       | Host=localhost Sec-Fetch-Site=same-origin                    | 200 200 403
          127.0.0.1       | Host=localhost Sec-Fetch-Site=same-site                      | 403 403 403
          127.0.0.1       | Host=localhost Sec-Fetch-Site=cross-site Sec-Fetch-Dest=iframe   | 403 403 403
          127.0.0.1       | Host=localhost Sec-Fetch-Site=cross-site Sec-Fetch-Dest=document | 200 403 403
          """)
  void withoutAToken(String peer, String headers, String statuses) {
    assertThat(statuses(null, peer, headers)).isEqualTo(statuses);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1 | Host=node.example Authorization=Bearer_t0ken               | 200 200 200
          127.0.0.1 | Host=node.example Authorization=bearer_t0ken Via=proxy     | 200 200 200
          192.0.2.1 | Host=a Authorization=Bearer_t0ken Origin=http://a          | 200 200 403
          127.0.0.1 | Host=localhost X-Heatsink-Admin=1                          | 200 401 401
          127.0.0.1 | Host=page.example                                          | 403 401 401
          192.0.2.1 | Host=node.example Authorization=Bearer_t0ke                | 200 401 401
          192.0.2.1 | Host=node.example Authorization=Bearer_t0kent0ken          | 200 401 401
          192.0.2.1 | Host=node.example Authorization=Bearer_                    | 200 401 401
          192.0.2.1 | Host=node.example Authorization=Digest_t0ken               | 200 401 401
          """)
  void withAToken(String peer, String headers, String statuses) {
    assertThat(statuses("t0ken", peer, headers)).isEqualTo(statuses);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "two words", "line\n", "gefährlich"})
  void aTokenThatNoHeaderCanCarryIsRefused(String token) {
    assertThatThrownBy(() -> new AdminAccess(token, List.of())).hasMessageContaining("admin-token");
  }

  private static String statuses(String token, String peer, String words) {
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    for (String word : words.split(" ")) {
      String[] header = word.split("=", 2);
      headers.add(header[0], header[1].replace('_', ' '));
    }
    AdminAccess access = new AdminAccess(token, List.of("proxy.example"));
    return Stream.of(Routes.Kind.values())
        .map(kind -> access.judge(kind, new Requester(peer, headers)))
        .map(refusal -> refusal == null ? "200" : "" + refusal.status())
        .collect(Collectors.joining(" "));
  }
}
