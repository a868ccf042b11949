package dev.heatsink.testkit;

import java.util.List;

/** For a node whose JVM is started without the launcher. */
public final class NettyOptions {
  /** Without these, Netty manages its memory in another way than a real node's does. */
  public static final List<String> AS_LAUNCHED =
      List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");

  private NettyOptions() {}
}
