package dev.heatsink.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/**
 * A blocking loopback client that shows replies exactly as they were sent. In all its strings one
 * char stands for one byte.
 */
public final class RawClient implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 30_000;

  private final Socket socket;
  private final InputStream in;

  private RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(READ_TIMEOUT_MILLIS);
    in = new BufferedInputStream(socket.getInputStream());
  }

  public static RawClient connect(int port) {
    return unchecked(() -> new RawClient(port));
  }

  /** Returns the bytes of a command. */
  public static String encode(List<String> command) {
    StringBuilder frame = new StringBuilder("*").append(command.size()).append("\r\n");
    command.forEach(argument -> frame.append(bulk(argument)));
    return frame.toString();
  }

  /** Returns the bytes of a bulk string. */
  public static String bulk(String value) {
    return "$" + value.length() + "\r\n" + value + "\r\n";
  }

  /** Sends one command and returns the next frame. */
  public String call(String... command) {
    send(command);
    return read();
  }

  /** Sends the commands in one write and returns as many frames. */
  public List<String> pipeline(List<List<String>> commands) {
    StringBuilder bytes = new StringBuilder();
    commands.forEach(command -> bytes.append(encode(command)));
    sendRaw(bytes.toString());
    List<String> replies = new ArrayList<>();
    while (replies.size() < commands.size()) {
      replies.add(read());
    }
    return replies;
  }

  public void send(String... command) {
    sendRaw(encode(List.of(command)));
  }

  public void sendRaw(String bytes) {
    unchecked(() -> {
      socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
      return socket;
    });
  }

  /** Returns the next frame, be it a reply or a push. */
  public String read() {
    return unchecked(() -> readFrame(new StringBuilder()).toString());
  }

  /** Waits for more input, and returns whether the server hung up instead. */
  public boolean isClosedByServer() {
    return unchecked(() -> {
      try {
        in.mark(1);
        boolean closed = in.read() < 0;
        in.reset();
        return closed;
      } catch (SocketException reset) {
        return true;
      }
    });
  }

  public Socket socket() {
    return socket;
  }

  @Override
  public void close() {
    unchecked(() -> {
      socket.close();
      return socket;
    });
  }

  private StringBuilder readFrame(StringBuilder frame) throws IOException {
    int start = frame.length();
    for (int next = 0; next != '\n'; frame.append((char) next)) {
      next = in.read();
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      }
    }
    char type = frame.charAt(start);
    if ("$=!*~>%|".indexOf(type) < 0) {
      return frame;
    }
    int size = Integer.parseInt(frame, start + 1, frame.length() - 2, 10);
    if ("$=!".indexOf(type) >= 0) {
      return size < 0 ? frame : frame.append(readFully(size + 2));
    }
    int children = type == '%' ? 2 * size : type == '|' ? 2 * size + 1 : size;
    for (int i = 0; i < children; i++) {
      readFrame(frame);
    }
    return frame;
  }

  private String readFully(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the server closed the connection");
    }
    return new String(bytes, ISO_8859_1);
  }

  private static <T> T unchecked(Io<T> io) {
    try {
      return io.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private interface Io<T> {
    T run() throws IOException;
  }
}
