package dev.sluice.local;

import java.nio.file.Path;
import java.time.Duration;

/** A JVM that owns servers, for tests of what happens when it is interrupted or killed. */
final class Owner {
  static final String READY = "ready";

  private Owner() {}

  static ChildProcess start(String what, Path dir) {
    ChildProcess owner =
        ChildProcess.start(
            "owner",
            new ProcessBuilder(
                Programs.jdk("java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "-Dsluice.home=" + System.getProperty("sluice.home"),
                "-Djava.io.tmpdir=" + Disk.folder(dir.resolve("tmp")),
                Owner.class.getName(),
                what,
                dir.toString()),
            dir.resolve("owner.log"));
    owner.awaitOutput(READY, Duration.ofMinutes(1));
    return owner;
  }

  public static void main(String[] args) throws InterruptedException {
    Path dir = Path.of(args[1]);
    switch (args[0]) {
      case "temporary" -> LocalStack.temporary().postgres().pause();
      case "stack" -> LocalStack.start(dir).postgres().pause();
      default -> redis(dir, args[0].equals("paused"));
    }
    System.out.println(READY);
    Thread.currentThread().join();
  }

  private static void redis(Path dir, boolean paused) {
    RedisServer redis = new RedisServer(dir);
    redis.start();
    redis.command("SET", "key", "kept");
    if (paused) {
      redis.pause();
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  System.out.println("at exit: " + redis.command("PING"));
                  redis.close();
                }));
  }
}
