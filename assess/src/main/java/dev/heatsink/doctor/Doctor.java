package dev.heatsink.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.heatsink.core.link.Address;
import dev.heatsink.core.link.Failures;
import dev.heatsink.core.link.Futures;
import dev.heatsink.core.link.Identity;
import dev.heatsink.core.link.LinkException;
import dev.heatsink.doctor.Diagnosis.Finding;
import dev.heatsink.doctor.Need.Scope;
import dev.heatsink.doctor.Need.User;
import dev.heatsink.doctor.Server.Answer;
import dev.heatsink.doctor.Server.Verdict;
import dev.heatsink.node.OriginVisit;
import dev.heatsink.node.Security;
import dev.heatsink.origin.OriginMonitor.Problem;
import dev.heatsink.origin.OriginUri;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Probes every primary of an origin, as the node's user and as a client's. It writes nothing. */
public final class Doctor {
  /** The origin could not be examined. The message says why, and holds no password. */
  public static final class Unreachable extends RuntimeException {
    Unreachable(String message) {
      super(message);
    }
  }

  /**
   * What to examine.
   *
   * @param client the arguments of AUTH for a client's user, or none to use the URI's
   * @param prefixes how the application's keys begin; an empty one stands for all keys
   * @param features those to judge by, and to print rights for
   */
  public record Question(
      OriginUri uri, List<String> client, List<String> prefixes, List<Feature> features) {
    public Question {
      if (prefixes.stream().anyMatch(prefix -> !prefix.matches("[!-~&&[^*]]*"))) {
        throw new IllegalArgumentException(
            "--prefix is how keys begin, such as shop: in ASCII, with no * and no spaces");
      }
    }
  }

  private final Question question;
  private final @Nullable Problem problem;
  private final List<Server> asNode = new ArrayList<>();
  private final List<Server> asClient = new ArrayList<>();

  private Doctor(Question question, OriginVisit visit) {
    this.question = question;
    problem = visit.problem();
    List<String> own = question.uri.credentials();
    List<String> client =
        question.client.stream().map(word -> new String(word.getBytes(UTF_8), ISO_8859_1)).toList();
    for (Address primary : visit.primaries()) {
      Server server = logIn(visit, primary, own, "the user in --origin");
      asNode.add(server);
      asClient.add(client.isEmpty() ? server : logIn(visit, primary, client, "--client-user"));
    }
    // A cluster that keeps its map from this user can still show which rule is missing.
    if (problem != null && (asNode.isEmpty() || !asNode.getFirst().handshake.isCluster())) {
      throw new Unreachable(problem.description());
    }
  }

  /**
   * Blocks until every probe is answered.
   *
   * @throws Unreachable if a primary cannot be reached, or refuses a password
   */
  public static Diagnosis examine(Question question, Security security) {
    try {
      return OriginVisit.run(
          question.uri,
          security,
          visit -> CompletableFuture.supplyAsync(() -> new Doctor(question, visit).diagnose()));
    } catch (CompletionException failure) {
      Throwable cause = Failures.unwrap(failure);
      if (cause instanceof LinkException lost) {
        throw new Unreachable("the link to the origin was lost: " + lost.reason());
      }
      throw cause instanceof Unreachable known ? known : failure;
    }
  }

  private static Server logIn(OriginVisit visit, Address address, List<String> auth, String who) {
    try {
      return Futures.on(
              visit.loop(), () -> visit.dialer().dial(address, new Identity(auth, 0, true)))
          .thenApply(handshake -> new Server(address, handshake, visit.loop()))
          .join();
    } catch (CompletionException failure) {
      LinkException cause = LinkException.from(failure);
      if (cause.reply().isError("NOAUTH")) {
        throw new Unreachable(
            address + " asks for a password: give it as redis://USER:PASSWORD@" + address);
      }
      throw new Unreachable(
          cause.isDenial()
              ? address + " refuses " + who + ": " + cause.reason()
              : "cannot use the origin ("
                  + cause.reason()
                  + "); check the address in --origin, whether it needs rediss://, and then --origin-ca and --origin-cert");
    }
  }

  private Diagnosis diagnose() {
    List<Finding> findings = Arrays.stream(Feature.values()).map(this::examine).toList();
    ServerSettings settings = ServerSettings.read(List.of(asNode.getFirst(), asClient.getFirst()));
    List<String> notes = new ArrayList<>(settings.notes());
    if (question.client.isEmpty()) {
      notes.add("Clients' features were probed as the user in --origin; see --client-user.");
    }
    if (question.prefixes.contains("")) {
      notes.add(
          "With ~*, a client's script can reach the heatsink: keys. Narrow it with --prefix.");
    }
    return new Diagnosis(
        question.uri.toString(),
        findings.stream().allMatch(found -> found.allowed() || !found.asked() || !found.applies()),
        settings.values(),
        findings,
        notes,
        acl(User.NODE),
        acl(User.CLIENT));
  }

  private Finding examine(Feature feature) {
    Set<String> nodeLacks = new TreeSet<>();
    Set<String> clientLacks = new TreeSet<>();
    Set<String> refusals = new TreeSet<>();
    for (Need need : needsOf(feature)) {
      boolean own = need.user() == User.NODE;
      for (Server server : own ? asNode : asClient) {
        probe(need, server, own ? nodeLacks : clientLacks, refusals);
      }
    }
    if (feature == Feature.SERVING && problem != null) {
      refusals.add(problem.description());
    }
    if (feature == Feature.SERVING
        && !asNode.stream().allMatch(server -> server.handshake.isAtLeast(7, 0))) {
      refusals.add("Heatsink needs Redis or Valkey 7.0 or later");
    }
    return new Finding(
        feature.toString(),
        question.features.contains(feature),
        applies(feature),
        applies(feature) && nodeLacks.isEmpty() && clientLacks.isEmpty() && refusals.isEmpty(),
        List.copyOf(nodeLacks),
        List.copyOf(clientLacks),
        List.copyOf(refusals));
  }

  private void probe(Need need, Server server, Set<String> lacks, Set<String> refusals) {
    List<Scope> scopes = need.keys().scopes(question.prefixes);
    for (String command : commandsOf(need)) {
      for (int i = 0; i < (Probe.of(command).hasKey() ? scopes.size() : 1); i++) {
        Scope scope = scopes.isEmpty() ? null : scopes.get(i);
        Answer answer = server.probe(command, scope);
        switch (answer.verdict()) {
          case ALLOWED -> {}
          case COMMAND_DENIED -> lacks.add("+" + command);
          case KEY_DENIED -> lacks.add(scope == null ? "+" + command : scope.rule());
          case UNKNOWN_COMMAND -> refusals.add(server.address + " has no command " + command);
          case REFUSED -> refusals.add(server.address + " says " + answer.error());
        }
      }
    }
  }

  private boolean applies(Feature feature) {
    return switch (feature) {
      case CLUSTER -> asNode.getFirst().handshake.isCluster();
      case SENTINEL -> question.uri.sentinelName() != null;
      default -> true;
    };
  }

  private List<Need> needsOf(Feature feature) {
    return applies(feature) ? feature.needs() : List.of();
  }

  /** Without TTLs on fields, a node asks nothing about them, and an ACL cannot name HPTTL. */
  private List<String> commandsOf(Need need) {
    List<String> commands = new ArrayList<>(need.commands());
    if (commands.contains("hpttl")
        && asClient.getFirst().probe("hpttl", null).verdict() == Verdict.UNKNOWN_COMMAND) {
      commands.removeAll(List.of("hpttl", "hkeys"));
    }
    return commands;
  }

  private String acl(User user) {
    List<Need> needs =
        question.features.stream()
            .flatMap(feature -> needsOf(feature).stream())
            .filter(need -> need.user() == user)
            .toList();
    List<Scope> scopes =
        needs.stream().flatMap(need -> need.keys().scopes(question.prefixes).stream()).toList();
    return Stream.concat(
            scopes.stream()
                .filter(scope -> scopes.stream().noneMatch(scope::liesWithin))
                .map(Scope::rule),
            needs.stream().flatMap(need -> commandsOf(need).stream()).sorted().map(c -> "+" + c))
        .distinct()
        .collect(joining(" "));
  }
}
