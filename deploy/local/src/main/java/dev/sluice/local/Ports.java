package dev.sluice.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands out free loopback ports. They lie below the range that the kernel uses for outgoing
 * connections, so no client takes a server's port by chance while that server is down.
 */
public final class Ports {
  static final String HOST = "127.0.0.1";

  private static final int FIRST = 10_240;
  private static final int COUNT = 19_000;

  // One cursor for the JVM: a port that was handed out but is not bound yet still looks free.
  private static final AtomicInteger CURSOR = new AtomicInteger(new SecureRandom().nextInt(COUNT));

  private Ports() {}

  /** A port on which nothing listens. */
  public static int free() {
    for (int tries = 0; tries < COUNT; tries++) {
      int port = FIRST + Math.floorMod(CURSOR.getAndIncrement(), COUNT);
      if (isFree(port)) {
        return port;
      }
    }
    throw new LocalStackException("No loopback port is free");
  }

  /** This port if nothing listens on it, or else a free one. */
  public static int preferring(int port) {
    return isFree(port) ? port : free();
  }

  /** The port noted in the file if it is still free, or else a new one, which is noted there. */
  static int kept(Path file) {
    int port =
        Disk.read(file)
            .map(String::strip)
            .filter(text -> text.matches("[1-5]\\d{4}"))
            .map(Integer::parseInt)
            .filter(Ports::isFree)
            .orElseGet(Ports::free);
    Disk.write(file, port + "\n");
    return port;
  }

  static String address(int port) {
    return HOST + ":" + port;
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(
        Disk.io(() -> InetAddress.getByAddress(new byte[] {127, 0, 0, 1})), port);
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(loopback(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
