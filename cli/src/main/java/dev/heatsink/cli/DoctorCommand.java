package dev.heatsink.cli;

import static java.util.stream.Collectors.joining;

import dev.heatsink.doctor.Diagnosis;
import dev.heatsink.doctor.Diagnosis.Finding;
import dev.heatsink.doctor.Doctor;
import dev.heatsink.doctor.Feature;
import dev.heatsink.origin.OriginUri;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Prints what the {@link Doctor} finds. */
@Command(
    name = "doctor",
    description = "Say which features an origin and its users allow, and print the smallest ACL.",
    footer = {
      "",
      "It writes nothing. Exits with 1 if the origin cannot be reached or denies a feature that was"
          + " asked for, and with 2 on a wrong option."
    },
    sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DoctorCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "HEATSINK_CLIENT_PASSWORD";

  @Spec CommandSpec spec;

  @Option(
      names = "--origin",
      paramLabel = "URI",
      required = true,
      description = "As for 'heatsink node', with the node's own user.")
  String origin;

  @Option(
      names = "--client-user",
      paramLabel = "NAME",
      description = "The user that an application logs in as (the one in --origin).")
  @Nullable String clientUser;

  @Option(
      names = "--client-password",
      paramLabel = "TEXT",
      description = "Its password (from " + PASSWORD_VARIABLE + ").")
  @Nullable String clientPassword;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description =
          "How the application's keys begin, such as shop: (any key). It may be repeated.")
  List<String> prefixes = new ArrayList<>();

  @Option(
      names = "--features",
      paramLabel = "NAME",
      split = ",",
      description = "Judge by these features only (all but named-origins and moves).")
  List<String> only = new ArrayList<>();

  @Option(names = "--with", paramLabel = "NAME", split = ",", description = "And by these too.")
  List<String> with = new ArrayList<>();

  @Mixin OriginTlsOptions tls = new OriginTlsOptions();
  @Mixin Output output = new Output();

  @Override
  public Integer call() {
    Diagnosis diagnosis;
    try {
      diagnosis = Doctor.examine(question(), tls.security().build());
    } catch (IllegalArgumentException wrong) {
      throw new ParameterException(spec.commandLine(), String.valueOf(wrong.getMessage()));
    } catch (Doctor.Unreachable unreachable) {
      throw new CommandFailure(String.valueOf(unreachable.getMessage()));
    }
    output.print(diagnosis, describe(diagnosis));
    return diagnosis.ok() ? 0 : 1;
  }

  private Doctor.Question question() {
    if (origin.equals("embedded")) {
      throw new IllegalArgumentException("the embedded origin has no users; give a redis:// URI");
    }
    List<Feature> features = new ArrayList<>(only.isEmpty() ? Feature.usual() : Feature.basic());
    only.forEach(name -> features.add(Feature.named(name)));
    with.forEach(name -> features.add(Feature.named(name)));
    return new Doctor.Question(
        OriginUri.parse(origin), client(), prefixes.isEmpty() ? List.of("") : prefixes, features);
  }

  private List<String> client() {
    if (clientUser == null) {
      return clientPassword == null ? List.of() : List.of("default", clientPassword);
    }
    String password = clientPassword == null ? System.getenv(PASSWORD_VARIABLE) : clientPassword;
    if (password == null) {
      throw new IllegalArgumentException(
          "--client-user needs " + PASSWORD_VARIABLE + " or --client-password");
    }
    return List.of(clientUser, password);
  }

  private static List<String> describe(Diagnosis diagnosis) {
    List<String> lines = new ArrayList<>(List.of(diagnosis.origin()));
    lines.add(
        diagnosis.settings().entrySet().stream()
            .map(setting -> setting.getKey() + " " + setting.getValue())
            .collect(joining(", ")));
    lines.add("");
    lines.addAll(
        Table.lines(
            List.of("FEATURE", "ALLOWED", "WHY NOT"),
            diagnosis.features().stream().filter(Finding::applies).map(DoctorCommand::cells)));
    lines.addAll(List.of("", "The smallest ACL for the node's user:", "  " + diagnosis.nodeAcl()));
    lines.add("For a client's user, besides its own commands:");
    lines.add("  " + Table.cell("%s", diagnosis.clientAcl()));
    if (!diagnosis.notes().isEmpty()) {
      lines.add("");
      lines.addAll(diagnosis.notes());
    }
    return lines;
  }

  private static List<String> cells(Finding found) {
    List<String> reasons = new ArrayList<>(found.refusals());
    if (!found.nodeLacks().isEmpty()) {
      reasons.add("the node's user lacks " + String.join(" ", found.nodeLacks()));
    }
    if (!found.clientLacks().isEmpty()) {
      reasons.add("the client's user lacks " + String.join(" ", found.clientLacks()));
    }
    String verdict = found.allowed() ? "yes" : found.asked() ? "NO" : "no (not asked for)";
    return List.of(found.feature(), verdict, String.join("; ", reasons));
  }
}
