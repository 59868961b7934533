package dev.sluice.bench;

import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Attaches async-profiler to Sluice, if the plan asks for that. */
final class Profiler {
  /** Without these, time in inlined code is charged to the wrong method. */
  static final String JVM_FLAGS = "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints";

  enum Event {
    CPU("event=itimer,interval=2ms"),
    ALLOC("event=alloc,total"),
    WALL("event=wall,threads");

    private final String options;

    Event(String options) {
      this.options = options;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Plan plan;
  private final Path library;

  Profiler(Plan plan, Path dir) throws IOException {
    this.plan = plan;
    library = dir.resolve("libasyncProfiler.so");
    if (plan.profile != null) {
      String cpu = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
      try (InputStream in =
          Profiler.class.getResourceAsStream("/linux-" + cpu + "/" + library.getFileName())) {
        Files.copy(requireNonNull(in), library);
      }
    }
  }

  /** Does the work, and leaves the newest process's stacks in {@code NAME.collapsed}. */
  <T> T during(Service service, String name, Callable<T> work) throws Exception {
    Event event = plan.profile;
    if (event == null || service.contender() != Contender.SLUICE) {
      return work.call();
    }
    // The profiler's options are separated by commas, which the user's folder may have in its name.
    Path stacks = library.resolveSibling("stacks");
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(service.processes().get(0).pid()));
    try {
      jvm.loadAgentPath(library.toString(), "start," + event.options);
      T result = work.call();
      jvm.loadAgentPath(library.toString(), "stop,collapsed," + event.options + ",file=" + stacks);
      Files.move(
          stacks, plan.out.resolve(name + ".collapsed"), StandardCopyOption.REPLACE_EXISTING);
      return result;
    } finally {
      jvm.detach();
    }
  }
}
