package dev.heatsink.admin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalRequestsTest {
  @ParameterizedTest
  @CsvSource({"127.0.0.1, 127.0.0.1", "127.0.0.1, LocalHost", "0:0:0:0:0:0:0:1, [::1]"})
  void aProgramOnThisMachineIsObeyed(String peer, String host) {
    assertThat(LocalRequests.objection(peer, host, false, true)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 127.0.0.1, false, true, loopback",
    "127.0.0.1, 127.0.0.1.example, false, true, Host",
    "127.0.0.1, '', false, true, Host",
    "127.0.0.1, localhost, true, true, web page",
    "127.0.0.1, localhost, false, false, X-Heatsink-Admin"
  })
  void anyoneElseIsToldWhyNot(
      String peer, String host, boolean origin, boolean header, String why) {
    assertThat(LocalRequests.objection(peer, host, origin, header)).contains(why);
  }
}
