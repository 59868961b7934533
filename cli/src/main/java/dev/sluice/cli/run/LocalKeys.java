package dev.sluice.cli.run;

import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.runtime.Keys;
import dev.sluice.common.runtime.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The generated secrets of a local deployment, kept beside its data where only the owner can read
 * them.
 */
record LocalKeys(String service, String admin, String jwt) {
  static LocalKeys keptIn(Path dir) {
    Path file = dir.resolve("keys");
    try {
      if (!Files.exists(file)) {
        writePrivately(file, Stream.generate(Keys::generate).limit(3).toList());
      }
      List<String> keys = Files.readAllLines(file);
      if (keys.size() != 3) {
        throw Failure.cannotRun(file + " is damaged. Delete it to have new keys made.");
      }
      return new LocalKeys(keys.get(0), keys.get(1), keys.get(2));
    } catch (IOException e) {
      throw Failure.file("use", file, e);
    }
  }

  static void writePrivately(Path file, List<String> lines) {
    try {
      Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "draft", null);
      Files.move(Files.write(draft, lines), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failure.file("write", file, e);
    }
  }

  /** Settings that accept these keys beside any that the user gave, whose token secret wins. */
  Map<String, String> addedTo(Settings given) {
    return Map.of(
        "SLUICE_SERVICE_KEY", service + "," + given.optional("SLUICE_SERVICE_KEY").orElse(""),
        "SLUICE_ADMIN_KEY", admin + "," + given.optional("SLUICE_ADMIN_KEY").orElse(""),
        "SLUICE_JWT_SECRET", given.optional("SLUICE_JWT_SECRET").orElse(jwt));
  }
}
