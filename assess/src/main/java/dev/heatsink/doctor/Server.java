package dev.heatsink.doctor;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Handshake;
import dev.heatsink.core.resp.Reply;
import dev.heatsink.core.resp.Resp;
import dev.heatsink.doctor.Need.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One primary, as one user. Its methods block, so they are for any thread but the link's. */
final class Server {
  /** How a probe went. */
  enum Verdict {
    ALLOWED,
    COMMAND_DENIED,
    KEY_DENIED,
    UNKNOWN_COMMAND,
    REFUSED
  }

  record Answer(Verdict verdict, String error) {}

  final Address address;
  final Handshake handshake;

  private final String nonce = "heatsink-doctor-" + UUID.randomUUID();
  private final Map<List<String>, Answer> answers = new HashMap<>();
  private final Executor loop;

  Server(Address address, Handshake handshake, Executor loop) {
    this.address = address;
    this.handshake = handshake;
    this.loop = loop;
  }

  Reply ask(String... words) {
    return ask(List.of(words));
  }

  /** Probes a command on a key of the scope. Asking again costs nothing. */
  Answer probe(String command, @Nullable Scope scope) {
    Probe probe = Probe.of(command);
    if (scope != null && scope.exact() && probe.needsAbsentKey()) {
      throw new IllegalStateException(command + " cannot be probed on a key that is in use");
    }
    return answers.computeIfAbsent(
        probe.fill(scope == null ? nonce : scope.probeKey(nonce), nonce),
        words -> {
          Reply reply = ask(words);
          if (command.equals("multi") && !reply.isError()) {
            ask("exec"); // ends the transaction even if it is denied
          }
          return judge(probe, reply);
        });
  }

  private Reply ask(List<String> words) {
    return Futures.on(loop, () -> handshake.link().ask(Resp.command(words))).join();
  }

  private static Answer judge(Probe probe, Reply reply) {
    String error = reply.isError() ? reply.text() : "";
    String lower = error.toLowerCase(Locale.ROOT);
    Verdict verdict = Verdict.REFUSED;
    if (error.contains("NOPERM")) { // EXEC puts it behind EXECABORT
      verdict = lower.contains("to run") ? Verdict.COMMAND_DENIED : Verdict.KEY_DENIED;
    } else if (lower.startsWith("err unknown command")) {
      verdict = Verdict.UNKNOWN_COMMAND;
    } else if (error.isEmpty() || probe.expects(error) || error.matches("(MOVED|ASK) .*")) {
      verdict = Verdict.ALLOWED;
    }
    return new Answer(verdict, error);
  }
}
