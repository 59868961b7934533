package dev.sluice.bench;

import dev.sluice.local.ChildProcess;
import dev.sluice.local.Ports;
import dev.sluice.local.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One profile of the Spring application. */
final class Baseline implements Service {
  private final Contender contender;
  private final Books books;
  private final Api api = new Api(Ports.free(), UUID.randomUUID().toString());
  private final ChildProcess process;

  Baseline(Contender contender, Plan plan, Stores stores) throws Exception {
    this.contender = contender;
    books = new Books(stores.database, "baseline");
    Path built = Plan.home().resolve("scripts/bench/baselines/target");
    ProcessBuilder command =
        new ProcessBuilder(
            Programs.jdk("java"),
            "-XX:+UseParallelGC",
            "-Xms1g",
            "-Xmx1g",
            "-cp",
            built.resolve("classes") + ":" + Files.readString(built.resolve("classpath")),
            "dev.sluice.baseline.Baselines",
            "--spring.profiles.active=" + contender,
            "--server.port=" + api.port(),
            "--orders.topic=" + stores.nextTurn() + ".orders");
    command.environment().putAll(stores.springEnvironment());
    process = ChildProcess.start(contender.title, command, plan.log(contender.toString()));
    process.awaitOutput("Started Baselines", Clock.PATIENCE);
  }

  @Override
  public Contender contender() {
    return contender;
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
    return Optional.of(books);
  }

  @Override
  public void open(Sales sales) {
    sales.ids().forEach(id -> api.text("PUT", "/v1/sales/" + id, sales.rules()));
  }

  @Override
  public void close() {
    process.close();
  }
}
