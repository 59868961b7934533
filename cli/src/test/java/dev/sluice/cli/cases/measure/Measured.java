package dev.sluice.cli.cases.measure;

import dev.sluice.cli.Shop;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of tests that print a figure and hold it to its bound. Each has a namespace to itself.
 */
@Tag("measure")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class Measured {
  private final List<Child> children = new ArrayList<>();
  @TempDir Path dir;
  Shop shop;

  @BeforeEach
  void migrate() {
    shop = Shop.migrated(Map.of());
    shop.startAdmin();
  }

  @AfterEach
  void stop() {
    children.forEach(Child::close);
    shop.close();
  }

  Child start(String command) {
    Child child = new Child(shop, command, dir);
    children.add(child);
    return child;
  }

  static void report(String format, Object... figures) {
    System.out.println("MEASURED " + String.format(Locale.ROOT, format, figures));
  }

  static long millisSince(Instant start) {
    return Duration.between(start, Instant.now()).toMillis();
  }
}
