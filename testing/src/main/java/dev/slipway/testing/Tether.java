package dev.slipway.testing;

import dev.slipway.local.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Ties processes and folders to this JVM's life. Each has a shell that reads a pipe from the JVM,
 * and the kernel closes that pipe however the JVM ends.
 */
final class Tether {
  private static final String KILL_AT_END_OF_INPUT =
      "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" 3<&- </dev/null";

  /** It tries twice, since a server that is being killed may still write. */
  private static final String DELETE_AT_END_OF_INPUT =
      "trap '' HUP INT TERM; read -r _; rm -rf \"$1\"; sleep 1; rm -rf \"$1\"";

  /** A collected Process would close its pipe. */
  private static final List<Process> HELD = new CopyOnWriteArrayList<>();

  private Tether() {}

  static Process start(Launch launch) throws IOException {
    return hold(launch.through(List.of("/bin/sh", "-c", KILL_AT_END_OF_INPUT, "sh")));
  }

  static Path temporaryFolder() throws IOException {
    Path folder = Files.createTempDirectory("slipway-test-");
    hold(new ProcessBuilder("/bin/sh", "-c", DELETE_AT_END_OF_INPUT, "sh", folder.toString()));
    return folder;
  }

  private static Process hold(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    HELD.add(process);
    return process;
  }
}
