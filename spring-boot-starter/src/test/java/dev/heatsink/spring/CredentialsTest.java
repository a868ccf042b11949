package dev.heatsink.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heatsink.client.Heatsink;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class CredentialsTest {
  @ParameterizedTest
  @CsvSource({
    "shop:old@, '', new, AUTH shop new",
    "shop:old@, '', '', AUTH shop old",
    "shop:old@, other, new, AUTH other new",
    ":old@, '', new, AUTH new",
    "'', '', '', HEATSINK HELLO 1"
  })
  void propertiesReplaceOnlyWhatTheySet(String inUri, String user, String password, String first)
      throws IOException {
    try (ServerSocket node = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      node.setSoTimeout(30_000);
      Heatsink client = connect(inUri + "127.0.0.1:" + node.getLocalPort(), user, password);
      try (client;
          Socket socket = node.accept()) {
        assertThat(firstCommand(socket)).isEqualTo(first);
      }
    }
  }

  @Test
  void aUserNeedsAPassword() throws IOException {
    try (ServerSocket node = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> connect("127.0.0.1:" + node.getLocalPort(), "shop", ""))
          .hasMessageContaining("needs heatsink.password");
    }
  }

  private static Heatsink connect(String authority, String user, String password) {
    Map<String, String> settings =
        Map.of(
            "heatsink.uri", "heatsink://" + authority,
            "heatsink.username", user,
            "heatsink.password", password);
    HeatsinkProperties properties =
        new Binder(new MapConfigurationPropertySource(settings))
            .bindOrCreate("heatsink", HeatsinkProperties.class);
    return new HeatsinkAutoConfiguration()
        .heatsink(properties, new StaticListableBeanFactory().getBeanProvider(MeterRegistry.class));
  }

  /** Passes over what Lettuce says of itself. */
  private static String firstCommand(Socket socket) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    while (true) {
      List<String> words = new ArrayList<>();
      for (int left = Integer.parseInt(in.readLine().substring(1)); left > 0; left--) {
        in.readLine();
        words.add(in.readLine());
      }
      if (!List.of("CLIENT", "PING").contains(words.getFirst())) {
        return String.join(" ", words);
      }
      socket.getOutputStream().write("+OK\r\n".getBytes(UTF_8));
    }
  }
}
