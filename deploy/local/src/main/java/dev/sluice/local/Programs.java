package dev.sluice.local;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds installed programs. {@code scripts/setup} searches the same folders. */
public final class Programs {
  private static final Pattern MAJOR_VERSION = Pattern.compile("(?:v=|\\(PostgreSQL\\) )(\\d+)");
  private static final int OLDEST_REDIS = 7;
  private static final int OLDEST_POSTGRES = 14;

  private Programs() {}

  /**
   * Looks on {@code PATH}, among the tools that {@code scripts/setup} installs, and in the usual
   * places.
   */
  public static Optional<Path> find(String name) {
    return candidates(name).findFirst();
  }

  /** A program of the JDK that runs this code, such as {@code java}. */
  public static String jdk(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Has {@code scripts/setup} install what a {@link LocalStack} needs. It says what it does. */
  public static void installMissing() {
    if (System.getenv().getOrDefault(Backend.SETTING, "").equals("docker")) {
      return;
    }
    ProcessBuilder setup = new ProcessBuilder(home().resolve("scripts/setup").toString());
    if (Disk.io(setup.inheritIO()::start).onExit().join().exitValue() != 0) {
      throw new LocalStackException("Redis or PostgreSQL is missing. Install it as shown above.");
    }
  }

  private static Path home() {
    return Path.of(System.getProperty("sluice.home", "")).toAbsolutePath();
  }

  static Path redis() {
    return Stream.of("redis-server", "valkey-server")
        .flatMap(Programs::candidates)
        .filter(program -> majorVersion(program) >= OLDEST_REDIS)
        .findFirst()
        .orElseThrow(() -> missing("Redis " + OLDEST_REDIS + " or newer (or Valkey)"));
  }

  /**
   * The folder of PostgreSQL's programs. Existing data can be opened only by the version that made
   * it.
   */
  static Path postgres(Optional<String> dataVersion) {
    return candidates("postgres")
        .map(program -> Disk.io(program::toRealPath))
        .filter(program -> Files.isExecutable(program.resolveSibling("initdb")))
        .filter(
            program -> {
              int major = majorVersion(program);
              return major >= OLDEST_POSTGRES
                  && dataVersion.map(String.valueOf(major)::equals).orElse(true);
            })
        .findFirst()
        .map(Path::getParent)
        .orElseThrow(
            () ->
                dataVersion.isEmpty()
                    ? missing("PostgreSQL " + OLDEST_POSTGRES + " or newer")
                    : new LocalStackException(
                        "The data was made by PostgreSQL "
                            + dataVersion.get()
                            + ", which is not installed. Install it, or use a new data folder."));
  }

  /** The broker's class path, in a release archive or in a checkout. */
  static String kafkaClassPath() {
    List<Path> places =
        List.of(home().resolve("kafka"), home().resolve("deploy/local/target/kafka"));
    return places.stream()
        .filter(Files::isDirectory)
        .findFirst()
        .map(dir -> dir + File.separator + "*")
        .orElseThrow(
            () ->
                new LocalStackException(
                    "Kafka's jars are in neither of "
                        + places
                        + ". Build with `mvn compile`, and set the system property sluice.home"
                        + " to the checkout or the unpacked release."));
  }

  private static LocalStackException missing(String what) {
    return new LocalStackException(what + " is not installed. Run scripts/setup to install it.");
  }

  private static Stream<Path> candidates(String name) {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Stream.of(
            Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(dir -> !dir.isEmpty())
                .map(Path::of),
            Stream.of(Path.of(cache.isEmpty() ? home + "/.cache" : cache, "sluice/tools/bin")),
            Stream.of("/usr/sbin", "/opt/homebrew/bin", "/usr/local/bin").map(Path::of),
            versionedBins("/usr/lib/postgresql", ""),
            versionedBins("/usr", "pgsql-"),
            versionedBins("/opt/homebrew/opt", "postgresql"),
            versionedBins("/usr/local/opt", "postgresql"),
            versionedBins("/home/linuxbrew/.linuxbrew/opt", "postgresql"))
        .flatMap(dirs -> dirs)
        .map(dir -> dir.resolve(name).toAbsolutePath())
        .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program));
  }

  /**
   * The bin folders of versions that are installed side by side and off {@code PATH}, newest first.
   */
  private static Stream<Path> versionedBins(String parent, String prefix) {
    return Stream.ofNullable(new File(parent).list((dir, name) -> name.startsWith(prefix)))
        .flatMap(Arrays::stream)
        .sorted(Comparator.reverseOrder())
        .map(name -> Path.of(parent, name, "bin"));
  }

  private static int majorVersion(Path program) {
    Matcher version =
        MAJOR_VERSION.matcher(
            Processes.output(List.of(program.toString(), "--version")).orElse(""));
    return version.find() ? Integer.parseInt(version.group(1)) : 0;
  }
}
