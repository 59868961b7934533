package dev.sluice.bench;

import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import dev.sluice.local.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A constant refusal: the most that wrk and the loopback allow on this machine. */
final class Nginx implements Service {
  private static final String CONFIG =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      events { worker_connections 1024; }
      http {
        access_log off;
        keepalive_requests 1000000000;
        client_body_temp_path .;
        fastcgi_temp_path .;
        proxy_temp_path .;
        scgi_temp_path .;
        uwsgi_temp_path .;
        default_type application/problem+json;
        server {
          listen %s;
          location = /ready { return 200; }
          location / { return 409 '{"code":"sold_out"}'; }
        }
      }
      """;

  private final Api api = new Api(Ports.free(), UUID.randomUUID().toString());
  private final ChildProcess process;

  Nginx(Plan plan, Stores stores) throws Exception {
    Path dir = Files.createDirectory(stores.stack.dataDir().resolve(stores.nextTurn()));
    Files.writeString(dir.resolve("nginx.conf"), CONFIG.formatted(api.address()));
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.find("nginx").orElseThrow().toString(),
            "-p",
            dir.toString(),
            "-c",
            "nginx.conf",
            "-e",
            "stderr");
    process = ChildProcess.start("nginx", command, plan.log("nginx"));
    process.awaitReady(() -> api.answers("/ready"), Clock.PATIENCE);
  }

  @Override
  public Contender contender() {
    return Contender.NGINX;
  }

  @Override
  public Api gateway() {
    return api;
  }

  @Override
  public List<ProcessHandle> processes() {
    return List.of(process.handle());
  }

  @Override
  public Optional<Books> books() {
    return Optional.empty();
  }

  @Override
  public void open(Sales sales) {
    // It knows no sales.
  }

  @Override
  public void close() {
    process.close();
  }
}
