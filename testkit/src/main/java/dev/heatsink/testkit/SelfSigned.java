package dev.heatsink.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;

/** A certificate for {@code localhost} that vouches for itself, in the JVM's own format. */
public final class SelfSigned {
  public static final String ALIAS = "localhost";
  public static final String PASSWORD = "password";

  private SelfSigned() {}

  /** Has {@code keytool} write a key store to this file, and reads it. */
  public static KeyStore create(Path file) throws IOException, GeneralSecurityException {
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair -keyalg EC -dname CN=n -ext san=dns:localhost".split(" ")));
    keytool.addAll(List.of("-alias", ALIAS, "-keystore", file.toString(), "-storepass", PASSWORD));
    if (new ProcessBuilder(keytool).start().onExit().join().exitValue() != 0) {
      throw new IllegalStateException(keytool + " failed");
    }
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }
}
