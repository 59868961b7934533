package dev.sluice.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** File operations whose failure no caller can mend, so it is unchecked. */
final class Disk {
  private Disk() {}

  interface Work<T> {
    T run() throws IOException;
  }

  static <T> T io(Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new LocalStackException(e.toString(), e);
    }
  }

  /** Makes the folder if it is missing, and returns its real path. */
  static Path folder(Path dir) {
    return io(() -> Files.createDirectories(dir).toRealPath());
  }

  /** Replaces the file in one step. Only its owner can read it, since many hold passwords. */
  static Path write(Path file, String text) {
    return io(
        () -> {
          Path draft = Files.createTempFile(file.getParent(), "draft", null);
          return Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  static Optional<String> read(Path file) {
    return Files.exists(file) ? Optional.of(io(() -> Files.readString(file))) : Optional.empty();
  }

  /** The file's text, which {@code first} supplies when there is no such file yet. */
  static String remember(Path file, Supplier<String> first) {
    if (!Files.exists(file)) {
      write(file, first.get());
    }
    return read(file).orElseThrow().strip();
  }

  /** Everything under {@code root}, itself included, parents first. */
  static List<Path> tree(Path root) {
    return io(
        () -> {
          try (Stream<Path> paths = Files.walk(root)) {
            return paths.toList();
          }
        });
  }

  static void copy(Path from, Path to) {
    for (Path path : tree(from)) {
      io(
          () ->
              Files.copy(
                  path, to.resolve(from.relativize(path)), StandardCopyOption.COPY_ATTRIBUTES));
    }
  }

  static void delete(Path root) {
    if (Files.exists(root)) {
      tree(root).stream()
          .sorted(Comparator.reverseOrder())
          .forEach(path -> io(() -> Files.deleteIfExists(path)));
    }
  }
}
