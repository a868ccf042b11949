package dev.heatsink.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.testkit.RawClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs each test of a subclass against Redis and the embedded origin, in both protocols. */
@ParameterizedClass(name = "{0} over RESP{1}")
@CsvSource({"REDIS, 2", "REDIS, 3", "EMBEDDED, 2", "EMBEDDED, 3"})
abstract class Contract {
  @RegisterExtension static final Origins ORIGINS = new Origins();

  @Parameter(0)
  Origins.Kind kind;

  @Parameter(1)
  int protocol;

  RawClient client;

  @BeforeEach
  void connect() {
    client = ORIGINS.connect(kind, protocol);
  }

  String call(String command) {
    return Frames.call(client, command);
  }

  void expect(String command, String reply) {
    assertThat(call(command)).as(command).isEqualTo(reply);
  }

  void expect(String command, long reply) {
    expect(command, Frames.integer(reply));
  }

  void expectError(String command, String message) {
    expect(command, Frames.error(message));
  }

  String nil() {
    return protocol == 3 ? "_\r\n" : "$-1\r\n";
  }
}
