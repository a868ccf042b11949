package dev.heatsink.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A certificate authority for one test. The program {@code openssl} writes its PEM files. */
public final class Authority {
  private static final String NEW = "req -x509 -config empty.cnf -nodes -days 2";
  private static final String EC = "ec -pkeyopt ec_paramgen_curve:P-256";

  /** A certificate and its key. */
  public record Pair(Path certificate, Path key) {}

  private final Path directory;
  private final String name;

  private Authority(Path directory, String name) {
    this.directory = directory;
    this.name = name;
  }

  public static Authority create(Path directory, String name) {
    Authority authority = new Authority(directory, name);
    authority.make(name, EC, "-addext basicConstraints=critical,CA:TRUE");
    return authority;
  }

  public Path certificate() {
    return directory.resolve(name + ".crt");
  }

  /** Signs a certificate for servers and clients, with names such as {@code DNS:a,IP:127.0.0.1}. */
  public Pair issue(String subject, String names) {
    return issue(subject, names, EC);
  }

  /** As {@link #issue(String, String)}, with a kind of key such as {@code rsa:2048}. */
  public Pair issue(String subject, String names, String kind) {
    return make(
        subject,
        kind,
        "-CA %1$s.crt -CAkey %1$s.key -addext subjectAltName=%2$s".formatted(name, names));
  }

  /** Runs {@code openssl} among the files. */
  public void openssl(String words) {
    try {
      Files.writeString(directory.resolve("empty.cnf"), "[req]\ndistinguished_name=dn\n[dn]\n");
      Process process =
          new ProcessBuilder(List.of(("openssl " + words).split(" ")))
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("openssl " + words + " failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Pair make(String subject, String kind, String options) {
    openssl(
        "%s -newkey %s -subj /CN=%3$s -keyout %3$s.key -out %3$s.crt %4$s"
            .formatted(NEW, kind, subject, options));
    return new Pair(directory.resolve(subject + ".crt"), directory.resolve(subject + ".key"));
  }
}
