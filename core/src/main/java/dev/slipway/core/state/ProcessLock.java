package dev.slipway.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A lock that the kernel keeps on a file, and so drops when its process ends. The file says who
 * holds it. It is never deleted: two processes could then lock two files of the same name.
 */
final class ProcessLock implements StateStore.Lock {
  /** Closing any descriptor of a file drops its lock, so this process never opens one it holds. */
  private static final Map<Path, ProcessLock> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private final String holder;

  private ProcessLock(Path file, FileChannel channel, String holder) {
    this.file = file;
    this.channel = channel;
    this.holder = holder;
  }

  static ProcessLock take(Path file, String purpose, String guarded) throws IOException {
    String self =
        "%s (process %s of user %s, since %s)"
            .formatted(
                purpose,
                ProcessHandle.current().pid(),
                System.getProperty("user.name"),
                Instant.now().truncatedTo(ChronoUnit.SECONDS));
    synchronized (HELD) {
      ProcessLock own = HELD.get(file);
      if (own != null) {
        throw taken(guarded, own.holder);
      }
      FileChannel channel =
          FileChannel.open(file, Set.of(CREATE, WRITE), AtomicFiles.mode("rw-------"));
      try {
        if (channel.tryLock() == null) {
          throw taken(guarded, new String(Files.readAllBytes(file), UTF_8));
        }
        channel.truncate(0).write(ByteBuffer.wrap(self.getBytes(UTF_8)));
      } catch (IOException | Failure e) {
        channel.close();
        throw e;
      }
      ProcessLock lock = new ProcessLock(file, channel, self);
      HELD.put(file, lock);
      return lock;
    }
  }

  @Override
  public void close() {
    synchronized (HELD) {
      HELD.remove(file, this);
      try {
        channel.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static Failure taken(String guarded, String holder) {
    return new Failure(
        Finding.error(
            "state-locked",
            guarded,
            guarded + " is in use by " + (holder.isEmpty() ? "another process" : holder) + ".",
            "Wait for that to finish, or stop it. The lock ends with its process."));
  }
}
