package dev.heatsink.faults.stage;

import dev.heatsink.faults.client.ClientMain;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** A client process, and its successors. One thread at a time may use it. */
public final class Client implements AutoCloseable {
  private final Path logs;
  private final IntSupplier numbers;
  private final List<String> settings;
  private Child child;
  private String order = "";
  private int round;

  /** {@code settings} are the arguments of {@link ClientMain} after its number. */
  Client(Path logs, IntSupplier numbers, List<String> settings) {
    this.logs = logs;
    this.numbers = numbers;
    this.settings = settings;
    child = launch(logs, numbers.getAsInt(), settings);
  }

  void awaitReady() {
    child.awaitOutput(ClientMain.READY);
  }

  public void begin(int round, Path journals) {
    this.round = round;
    order = round + " " + journals;
    child.tell(order);
  }

  public void stop() {
    child.tell("stop");
  }

  public void awaitStopped() {
    child.awaitOutput(ClientMain.finished(round));
  }

  public void pause(long millis) {
    child.pause(millis);
  }

  /** Kills the process, and has a new one go on with the round. */
  public void replace() {
    child.close();
    child = launch(logs, numbers.getAsInt(), settings);
    awaitReady();
    child.tell(order);
  }

  @Override
  public void close() {
    child.close();
  }

  private static Child launch(Path logs, int number, List<String> settings) {
    List<String> arguments = new ArrayList<>(List.of(Integer.toString(number)));
    arguments.addAll(settings);
    Path log = logs.resolve("client-" + number + ".log");
    return new Child(log, Child.CLASS_PATH, ClientMain.class, arguments);
  }
}
