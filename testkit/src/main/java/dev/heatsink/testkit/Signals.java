package dev.heatsink.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Stops and resumes a process that the caller has started. */
public final class Signals {
  private Signals() {}

  /** Stops it where it is. Its sockets stay open, and new ones are still accepted. */
  public static void freeze(Process process) {
    send("STOP", process);
  }

  public static void thaw(Process process) {
    send("CONT", process);
  }

  private static void send(String name, Process process) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("cannot send SIG" + name + " to " + process);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
