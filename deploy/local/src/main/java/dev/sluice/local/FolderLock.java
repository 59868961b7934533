package dev.sluice.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a data folder to one stack. The system releases the lock if its owner is killed. */
final class FolderLock implements AutoCloseable {
  // Closing any handle on a file drops all of this JVM's locks on it, so a rival in the same JVM
  // must be turned away before it opens the file.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path dir;
  private final FileChannel channel;

  private FolderLock(Path dir, FileChannel channel) {
    this.dir = dir;
    this.channel = channel;
  }

  static FolderLock acquire(Path dir) {
    if (!HELD.add(dir)) {
      throw inUse(dir);
    }
    try {
      return Disk.io(() -> lock(dir));
    } catch (RuntimeException e) {
      HELD.remove(dir);
      throw e;
    }
  }

  private static FolderLock lock(Path dir) throws IOException {
    FileChannel channel =
        FileChannel.open(dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() == null) {
        throw inUse(dir);
      }
      Disk.write(dir.resolve("owner"), Long.toString(ProcessHandle.current().pid()));
      return new FolderLock(dir, channel);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static LocalStackException inUse(Path dir) {
    return new LocalStackException(
        "The data folder "
            + dir
            + " is in use by "
            + Disk.read(dir.resolve("owner")).map(pid -> "process " + pid).orElse("another stack")
            + ". Stop that one, or choose another folder.");
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(dir);
    }
  }
}
