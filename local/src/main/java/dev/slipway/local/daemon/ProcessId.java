package dev.slipway.local.daemon;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * One life of one process. Its start tells it from a later process that was given the same pid.
 *
 * @param started opaque, and only ever compared
 */
public record ProcessId(long pid, String started) {
  private static final Path PROC = Path.of("/proc");
  private static final boolean HAS_PROC = Files.exists(PROC.resolve("self/stat"));

  // Fields of /proc/PID/stat, counted from the one after the command's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  /** The process that has this pid now, if any. */
  static Optional<ProcessId> of(long pid) {
    Optional<String> started =
        HAS_PROC
            ? startOnLinux(pid)
            : ProcessHandle.of(pid).flatMap(it -> it.info().startInstant()).map(Instant::toString);
    return started.map(start -> new ProcessId(pid, start));
  }

  public boolean alive() {
    return of(pid).filter(this::equals).isPresent();
  }

  /** A handle to signal it by, unless it has ended. The handle checks the start once more. */
  Optional<ProcessHandle> handle() {
    return ProcessHandle.of(pid).filter(_ -> alive());
  }

  /** In ticks since boot: the JDK's wall-clock start moves whenever the clock is set. */
  private static Optional<String> startOnLinux(long pid) {
    try {
      String stat = Files.readString(PROC.resolve(pid + "/stat"), StandardCharsets.ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
      // Many containers reap no zombies. One holds its ports and locks until its last thread ends.
      if (fields[STATE].matches("[ZX]") && Integer.parseInt(fields[THREADS]) <= 1) {
        return Optional.empty();
      }
      return Optional.of(boot() + "+" + fields[START_TICKS]);
    } catch (IOException | IndexOutOfBoundsException _) {
      return Optional.empty();
    }
  }

  private static String boot() throws IOException {
    Path id = PROC.resolve("sys/kernel/random/boot_id");
    return Files.isReadable(id) ? Files.readString(id).strip() : "";
  }
}
