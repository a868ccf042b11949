package dev.heatsink.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heatsink.core.resp.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A node that answers as its test says, and notes the commands that it gets. */
final class ScriptedNode implements AutoCloseable {
  /** Its commands for keys, each with "adds " ahead of it if it came on such a connection. */
  final List<String> commands = new CopyOnWriteArrayList<>();

  final AtomicInteger connections = new AtomicInteger();
  final String id;
  volatile String run;
  volatile Reply ring;

  /** Gives null to hang up. */
  volatile Function<List<String>, Reply> script = _ -> Reply.number(1);

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  ScriptedNode(String id) throws IOException {
    this.id = id;
    run = id;
    daemon(() -> {
      while (true) {
        Socket socket = listener.accept();
        connections.incrementAndGet();
        daemon(() -> serve(socket));
      }
    });
  }

  /** Work that ends when its socket does. */
  interface SocketWork {
    void run() throws IOException;
  }

  static void daemon(SocketWork work) {
    Thread thread =
        new Thread(() -> {
          try {
            work.run();
          } catch (IOException closed) {
            return;
          }
        });
    thread.setDaemon(true);
    thread.start();
  }

  int port() {
    return listener.getLocalPort();
  }

  Reply asMember() {
    return Reply.array(
        List.of(
            Reply.bulk(id),
            Reply.bulk(id),
            Reply.bulk("127.0.0.1"),
            Reply.number(port()),
            Reply.number(0),
            Reply.number(-1)));
  }

  private void serve(Socket socket) throws IOException {
    try (socket) {
      BufferedReader in =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      boolean adds = false;
      for (String header = in.readLine(); header != null; header = in.readLine()) {
        List<String> words = new ArrayList<>();
        for (int left = Integer.parseInt(header.substring(1)); left > 0; left--) {
          in.readLine();
          words.add(in.readLine());
        }
        adds |= words.contains("ADDS");
        Reply reply = answer(words, adds);
        if (reply == null) {
          return;
        }
        socket.getOutputStream().write(reply.toString().getBytes(ISO_8859_1));
      }
    }
  }

  private Reply answer(List<String> words, boolean adds) {
    if (words.get(0).equals("HEATSINK")) {
      return words.get(1).equals("RING") ? ring : Reply.bulk(run);
    }
    if (words.get(0).equals("PING") || words.get(0).equals("CLIENT")) { // Lettuce 7 sends one
      return Reply.status("OK");
    }
    Reply reply = script.apply(words); // first, as the test may change it on seeing the command
    commands.add((adds ? "adds " : "") + String.join(" ", words));
    return reply;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
