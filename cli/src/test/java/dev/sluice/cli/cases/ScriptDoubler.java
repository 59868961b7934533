package dev.sluice.cli.cases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A proxy in front of Redis that runs every script twice and passes on only the second reply, as
 * happens when a client repeats a command after a reconnect.
 */
final class ScriptDoubler implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<String> doubled = ConcurrentHashMap.newKeySet();

  private final AtomicInteger demandCalls = new AtomicInteger();

  ScriptDoubler(int redisPort) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> relay(client, redisPort));
          }
        });
  }

  String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  /** The digests of the scripts that have run twice. */
  Set<String> doubled() {
    return doubled;
  }

  private Void relay(Socket client, int redisPort) throws IOException {
    try (client;
        Socket redis = new Socket("127.0.0.1", redisPort)) {
      client.setTcpNoDelay(true);
      InputStream requests = new BufferedInputStream(client.getInputStream());
      InputStream replies = new BufferedInputStream(redis.getInputStream());
      while (true) {
        List<String> words = new ArrayList<>();
        byte[] request = read(requests, words);
        redis.getOutputStream().write(request);
        byte[] reply = read(replies, new ArrayList<>());
        if (words.get(0).startsWith("EVAL") && reply[0] != '-' && !spared(words.get(3))) {
          redis.getOutputStream().write(request);
          reply = read(replies, new ArrayList<>());
          doubled.add(words.get(0).startsWith("EVALSHA") ? words.get(1) : digest(words.get(1)));
        }
        client.getOutputStream().write(reply);
      }
    }
  }

  /** Taking lanes' demand empties it, so a reconciler that lost every such reply would see none. */
  private boolean spared(String firstKey) {
    return firstKey.endsWith("demand") && demandCalls.incrementAndGet() % 2 == 0;
  }

  private static String digest(String script) {
    return io.lettuce.core.codec.Base16.digest(script.getBytes(ISO_8859_1));
  }

  /** Reads one RESP value, and collects its strings. */
  private static byte[] read(InputStream in, List<String> strings) throws IOException {
    ByteArrayOutputStream value = new ByteArrayOutputStream();
    for (int next = 0; next != '\n'; value.write(next)) {
      next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
    }
    String line = value.toString(ISO_8859_1).strip();
    char type = line.charAt(0);
    int size = "$=*~%".indexOf(type) < 0 ? -1 : Integer.parseInt(line.substring(1));
    if (type != '$' && type != '=') {
      for (int i = 0; i < (type == '%' ? 2 * size : size); i++) {
        value.write(read(in, strings));
      }
    } else if (size >= 0) {
      byte[] text = in.readNBytes(size + 2);
      value.write(text);
      strings.add(new String(text, 0, size, ISO_8859_1));
    }
    return value.toByteArray();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
