package dev.slipway.local.daemon;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.local.Launch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/**
 * Named background processes, each recorded in a file of one folder. The caller keeps two commands
 * from changing them at once; reading needs no lock.
 */
public final class Daemons {
  private static final int FORMAT = 1;
  private static final String SUFFIX = ".json";
  private static final Duration KILL_LIMIT = Duration.ofSeconds(60);
  private static final long POLL_MILLIS = 20;

  /**
   * Holds the process until its record is stored. If the starter is killed before that, the pipe
   * closes and nothing runs, so no process is ever left that nobody knows of.
   */
  private static final String GATE = "read -r _ && exec \"$@\" </dev/null";

  private record Entry(int version, long pid, String started, String fingerprint) {
    ProcessId id() {
      return new ProcessId(pid, started);
    }
  }

  private final Path folder;

  public Daemons(Path folder) {
    this.folder = folder;
  }

  /** All that run, by name. */
  public SortedMap<String, ProcessId> running() throws IOException {
    SortedMap<String, ProcessId> running = new TreeMap<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
        for (Path file : files) {
          String fileName = String.valueOf(file.getFileName());
          String name = fileName.substring(0, fileName.length() - SUFFIX.length());
          live(name).ifPresent(entry -> running.put(name, entry.id()));
        }
      }
    }
    return running;
  }

  /** The process of this name, if it runs with the very command and keys that the launch has. */
  public Optional<ProcessId> current(Launch launch) throws IOException {
    return live(launch.name())
        .filter(entry -> entry.fingerprint().equals(Fingerprint.of(launch)))
        .map(Entry::id);
  }

  /** Starts a process in a session of its own, which no signal from a terminal reaches. */
  public ProcessId start(Launch launch) throws IOException {
    if (live(launch.name()).isPresent()) {
      throw new IllegalStateException(launch.name() + " runs already");
    }
    AtomicFiles.createFolders(folder);
    if (Files.exists(launch.log())) {
      Files.move(launch.log(), Path.of(launch.log() + ".1"), StandardCopyOption.REPLACE_EXISTING);
    }
    List<String> wrapper = new ArrayList<>(List.of("/bin/sh", "-c", GATE, "sh"));
    wrapper.addAll(newSession());
    Process process = launch.through(wrapper).start();
    try (OutputStream gate = process.getOutputStream()) {
      ProcessId id =
          ProcessId.of(process.pid())
              .orElseThrow(() -> new IOException(launch.name() + " ended before it could start"));
      Entry entry = new Entry(FORMAT, id.pid(), id.started(), Fingerprint.of(launch));
      AtomicFiles.writeText(fileOf(launch.name()), Json.pretty(entry));
      gate.write('\n');
      return id;
    }
  }

  /** Asks a process to end, kills it after the grace, and returns once it is gone. */
  public void stop(String name, Duration grace) throws IOException, InterruptedException {
    Optional<ProcessId> running = live(name).map(Entry::id);
    if (running.isPresent()) {
      ProcessId id = running.get();
      id.handle().ifPresent(ProcessHandle::destroy);
      if (!ends(id, grace)) {
        id.handle().ifPresent(ProcessHandle::destroyForcibly);
      }
      if (!ends(id, KILL_LIMIT)) {
        throw new Failure(
            Finding.error(
                "process-not-stopped",
                name,
                "Process %d did not end when it was killed.".formatted(id.pid()),
                "Check that it is yours and is not stuck on a disk, then run the command again."));
      }
    }
    Files.deleteIfExists(fileOf(name));
  }

  /** It also polls, since the JDK learns late or never of the end of another's child. */
  private static boolean ends(ProcessId id, Duration limit) throws InterruptedException {
    Optional<Future<ProcessHandle>> exit = id.handle().map(ProcessHandle::onExit);
    long deadline = System.nanoTime() + limit.toNanos();
    while (exit.isPresent() && id.alive()) {
      try {
        exit.get().get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException | ExecutionException _) {
        if (System.nanoTime() - deadline >= 0) {
          return false;
        }
      }
    }
    return true;
  }

  private Optional<Entry> live(String name) throws IOException {
    Entry entry;
    try {
      entry = Json.read(Json.parse(Files.readAllBytes(fileOf(name))), Entry.class);
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (JacksonException _) {
      throw unreadable(name, "This record of a process is damaged.");
    }
    if (entry.version() != FORMAT) {
      throw unreadable(name, "This record of a process is damaged, or from a newer Slipway.");
    }
    return Optional.of(entry).filter(it -> it.id().alive());
  }

  private Failure unreadable(String name, String message) {
    return new Failure(
        Finding.error(
            "process-record-unreadable",
            fileOf(name).toString(),
            message,
            "End %s yourself if it runs, then delete the file.".formatted(name)));
  }

  private Path fileOf(String name) {
    return folder.resolve(name + SUFFIX);
  }

  /** Java cannot call setsid. Linux has a program for it, and macOS has Perl. */
  private static List<String> newSession() {
    return Stream.of("/usr/bin/setsid", "/bin/setsid", "/run/current-system/sw/bin/setsid")
        .filter(program -> Files.isExecutable(Path.of(program)))
        .findFirst()
        .map(List::of)
        .orElse(List.of("perl", "-MPOSIX", "-e", "setsid; exec {$ARGV[0]} @ARGV or die $!", "--"));
  }
}
