package dev.heatsink.cli;

import java.util.Objects;
import picocli.CommandLine.IVersionProvider;

/** Answers {@code --version} from the jar's manifest. */
final class Version implements IVersionProvider {
  @Override
  public String[] getVersion() {
    String version = Version.class.getPackage().getImplementationVersion();
    return new String[] {
      "heatsink %s (Java %s)"
          .formatted(Objects.requireNonNullElse(version, "unpackaged"), Runtime.version())
    };
  }
}
