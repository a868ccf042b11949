package dev.heatsink.faults.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.heatsink.client.Heatsink;
import dev.heatsink.faults.client.SdkWorker.Sdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A client process: an SDK instance, two plain connections, and a writer that goes straight to the
 * origin. One line of input begins a round, and the next ends it. It exits when its input does.
 */
public final class ClientMain {
  public static final String READY = "Ready";
  private static final int WORKERS = 5;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private ClientMain() {}

  /** Returns what it prints once the journals of a round are complete. */
  public static String finished(int round) {
    return "Finished round " + round + ".";
  }

  /**
   * Takes its number, the seed, whether the SDK follows the ring, and the ports of the nodes and of
   * the origin. A round's first line is its number, a space, and the journals' directory.
   */
  public static void main(String[] arguments) {
    try {
      run(arguments);
    } catch (IOException | ExecutionException | InterruptedException | RuntimeException failure) {
      System.err.println("The client has failed: " + failure);
    }
    System.exit(0);
  }

  private static void run(String[] arguments)
      throws IOException, ExecutionException, InterruptedException {
    int number = Integer.parseInt(arguments[0]) * WORKERS;
    List<Integer> nodes = ports(arguments[3]);
    String seeds = nodes.stream().map(port -> "127.0.0.1:" + port).collect(joining(","));
    Sdk sdk =
        new Sdk(
            Heatsink.builder("heatsink://" + seeds)
                .followRing(Boolean.parseBoolean(arguments[2]))
                .timeout(Duration.ofMillis(1500))
                .waitForNode(false)
                .connect());
    ExecutorService threads = Executors.newCachedThreadPool();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println(READY);
    for (String order; (order = orders.readLine()) != null; ) {
      String[] words = order.split(" ", 2);
      int round = Integer.parseInt(words[0]);
      Keys keys = new Keys(round);
      long seed = Long.parseLong(arguments[1]) * 10_007 + round;
      AtomicBoolean going = new AtomicBoolean(true);
      List<Future<Boolean>> running =
          List.of(
                  new SdkWorker(number + 1, keys, seed, sdk, SdkWorker.Role.OTHERS),
                  new SdkWorker(number + 2, keys, seed, sdk, SdkWorker.Role.ADDS),
                  new PlainWorker(number + 3, keys, seed, nodes),
                  new PlainWorker(number + 4, keys, seed, nodes),
                  new DirectWorker(number + 5, keys, seed, ports(arguments[4])))
              .stream()
              .map(worker ->
                  threads.submit(() -> {
                    worker.run(Path.of(words[1]), going::get, PATIENCE);
                    return true;
                  }))
              .toList();
      if (orders.readLine() == null) {
        return;
      }
      going.set(false);
      for (Future<Boolean> worker : running) {
        worker.get();
      }
      System.out.println(finished(round));
    }
  }

  private static List<Integer> ports(String list) {
    return Arrays.stream(list.split(",")).map(Integer::valueOf).toList();
  }
}
