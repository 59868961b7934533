package dev.sluice.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.net.InetAddresses;
import dev.sluice.common.runtime.Resources;
import dev.sluice.reserver.Gate;
import dev.sluice.reserver.Sandbox;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Made-up buyers at the sandbox's sale, over real connections. */
final class WarmUpCrowd {
  /** More than fit in one batch. */
  static final int CONNECTIONS = Gate.BATCH + 32;

  private static final int IMPATIENT = 32;

  private final List<Socket> sockets = new ArrayList<>();

  /** Connects. The connections are closed with the resources. */
  WarmUpCrowd(Resources resources, int port) throws IOException {
    while (sockets.size() < CONNECTIONS) {
      Socket socket = resources.add(new Socket(InetAddresses.forString("127.0.0.1"), port));
      socket.setSoTimeout(10_000);
      sockets.add(socket);
    }
  }

  /** Sends the requests of this many buyers, each with the key or token for that number. */
  void buy(int buyers, IntFunction<String> bearer) throws IOException {
    byte[] answer = new byte[4_096];
    for (int buyer = 0; buyer < buyers; ) {
      for (Socket socket : sockets) {
        socket.getOutputStream().write(request(buyer++, bearer).getBytes(UTF_8));
      }
      for (Socket socket : sockets) {
        // Every answer is one JSON object.
        for (int read = 0; read == 0 || answer[read - 1] != '}'; ) {
          read = socket.getInputStream().read(answer);
          Preconditions.checkState(read > 0, "the connection was closed");
        }
      }
    }
  }

  /** Some buyers ask again and do not wait for the answer. */
  void leave(String key) throws IOException {
    for (Socket socket : sockets.subList(0, IMPATIENT)) {
      socket.getOutputStream().write(request(1, buyer -> key).getBytes(UTF_8));
      socket.setSoLinger(true, 0);
      socket.close();
    }
  }

  /** Requests vary, or the compiler would leave out the branches that real ones take. */
  private static String request(int buyer, IntFunction<String> bearer) {
    String path = "/v1/sales/" + Sandbox.SALE_ID;
    if (buyer % 97 == 0) {
      return "GET " + path + " HTTP/1.1\r\nHost: warm-up\r\n\r\n";
    }
    int name = buyer % 61 == 0 ? buyer - 1 : buyer;
    String body =
        "{\"buyer\":\"buyer-"
            + name
            + "\",\"items\":[{\"sku\":\"a\""
            + (name % 3 == 0 ? "}" : name % 7 == 0 ? "}, {\"sku\": \"b\"}" : ",\"quantity\":1}")
            + (name % 5 == 0 ? "],\"reference\":\"cart\"}" : "]}");
    return "POST "
        + path
        + "/reservations HTTP/1.1\r\nHost: warm-up\r\n"
        + (name % 2 == 0 ? "Content-Type: application/json" : "user-agent: warm-up\r\nAccept: */*")
        + "\r\nContent-Length: "
        + body.length()
        + "\r\nAuthorization: Bearer "
        + bearer.apply(name)
        + "\r\nIdempotency-Key: key-"
        + name
        + "\r\n\r\n"
        + body;
  }
}
