package dev.heatsink.testkit;

import java.nio.file.Path;
import java.util.List;

/** For a JVM that is started without the launcher. */
public final class Jvm {
  /** The program that runs this process. */
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Without these, Netty manages its memory in another way than a real node's does. */
  public static final List<String> NETTY_OPTIONS =
      List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");

  private Jvm() {}
}
