package dev.sluice.cli.sale;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that a user names, where "-" is standard input. */
final class InputFile {
  private InputFile() {}

  static InputStream open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException("it is a folder");
    }
    return file.toString().equals("-") ? System.in : Files.newInputStream(file);
  }
}
