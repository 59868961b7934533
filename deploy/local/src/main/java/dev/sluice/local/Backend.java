package dev.sluice.local;

import java.nio.file.Path;
import java.util.List;

/** The three servers of a stack, not yet started, and how to reach the database. */
record Backend(OwnedServer redis, OwnedServer kafka, OwnedServer postgres, String databaseUrl) {
  static final String SETTING = "SLUICE_LOCAL_BACKEND";

  static Backend named(String name, Path dir, boolean temporary) {
    return switch (name) {
      case "", "programs" -> programs(dir);
      case "docker" -> Containers.backend(dir, temporary);
      default ->
          throw new LocalStackException(
              SETTING + " must be programs or docker, not '" + name + "'");
    };
  }

  private static Backend programs(Path dir) {
    PostgresServer postgres = new PostgresServer(dir.resolve("postgres"));
    return new Backend(
        new RedisServer(dir.resolve("redis")),
        new KafkaServer(dir.resolve("kafka")),
        postgres,
        postgres.url());
  }

  List<OwnedServer> servers() {
    return List.of(kafka, postgres, redis);
  }
}
