package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One bare connection, for requests that a well-behaved client would not send. */
public final class Wire implements AutoCloseable {
  private static final byte[] END_OF_HEAD = "\r\n\r\n".getBytes(ISO_8859_1);

  private final Api server;
  private final Socket socket;

  public Wire(Api server) throws IOException {
    this.server = server;
    socket = new Socket("127.0.0.1", server.port());
    socket.setSoTimeout(40_000);
    socket.setTcpNoDelay(true);
  }

  public Answer send(Call call) throws IOException {
    write(call.orAs(server.key()).bytes());
    return read(call);
  }

  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Reads the answer to a call that has been written. */
  public Answer read(Call call) throws IOException {
    long start = System.nanoTime();
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    while (true) {
      int length = socket.getInputStream().read(chunk);
      if (length < 0) {
        throw new EOFException("No answer to " + call);
      }
      received.write(chunk, 0, length);
      Answer answer = parse(call, received.toByteArray(), System.nanoTime() - start);
      if (answer != null) {
        return answer;
      }
    }
  }

  /** Whether the server closes the connection within the time, without sending anything. */
  public boolean closedWithin(Duration limit) throws IOException {
    socket.setSoTimeout((int) limit.toMillis());
    try {
      return socket.getInputStream().read() < 0;
    } catch (SocketTimeoutException e) {
      return false;
    } catch (SocketException reset) {
      return true;
    }
  }

  /** The response in these bytes, or null if more of it is to come. It must not be chunked. */
  static Answer parse(Call call, byte[] bytes, long nanos) {
    int end = Bytes.indexOf(bytes, END_OF_HEAD);
    if (end < 0) {
      return null;
    }
    List<String> lines = Splitter.on("\r\n").splitToList(new String(bytes, 0, end, ISO_8859_1));
    Map<String, String> headers = new HashMap<>();
    for (String line : lines.subList(1, lines.size())) {
      int colon = line.indexOf(':');
      headers.put(
          line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
    }
    int start = end + END_OF_HEAD.length;
    int length = Integer.parseInt(headers.getOrDefault("content-length", "0"));
    if (bytes.length < start + length) {
      return null;
    }
    int status = Integer.parseInt(lines.get(0), 9, 12, 10);
    return new Answer(
        call, status, headers, Arrays.copyOfRange(bytes, start, start + length), nanos);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
