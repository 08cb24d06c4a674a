package dev.slipway.hosting.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.StateStore;
import dev.slipway.core.text.Sha256;
import dev.slipway.hosting.objects.Names;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Lease;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Lets one command at a time change a hub. The lock is a Lease on the host. A command that was
 * killed leaves it held, so each also notes its name here, under a lock that ends with its process:
 * the next from this home then knows that the holder is dead, and need not wait out the term.
 */
public record Turn(Host host, Path home) {
  private static final Duration TERM = Duration.ofSeconds(20);

  /** What needs the turn. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException, InterruptedException;
  }

  /** Waits for it. If the host stops answering, the work is interrupted before another's starts. */
  public <T> T take(Consumer<String> notes, Work<T> work) throws IOException, InterruptedException {
    String self =
        "process %d of %s (%s)"
            .formatted(
                ProcessHandle.current().pid(),
                System.getProperty("user.name"),
                UUID.randomUUID().toString().substring(0, 8));
    Set<String> told = new HashSet<>();
    Thread worker = Thread.currentThread();
    AtomicBoolean lost = new AtomicBoolean();
    try (var _ = succeed(self);
        Lease lease = new Lease(host.client(), host.key(Names.LOCK), self, TERM)) {
      lease.acquire(
          other -> {
            if (told.add(other)) {
              notes.accept(
                  "Waiting for %s, which is changing this hub. If it has died, its lock ends within %d s."
                      .formatted(other, TERM.toSeconds()));
            }
          },
          () -> {
            lost.set(true);
            worker.interrupt();
          });
      return work.run();
    } catch (InterruptedException e) {
      if (!lost.get()) {
        throw e;
      }
      throw new Failure(
          Finding.error(
              "hub-lock-lost",
              host.namespace(),
              "The lock in %s could not be renewed in time, so this run has stopped. The host's API server is down or overloaded."
                  .formatted(host.words()),
              "Run the same command again once it answers; it goes on from where it stopped."),
          e);
    }
  }

  private StateStore.Lock succeed(String self) {
    FolderStore store = new FolderStore(home);
    String id = Sha256.of(host.words()).substring(0, 16);
    StateStore.Lock lock;
    try {
      lock = store.lock("hub-" + id, "a command that changes a hub");
    } catch (Failure _) {
      // Another runs here, or nothing can be written here. The Lease alone does the job.
      return () -> {};
    }
    try {
      String note = "hubs/" + id + ".holder";
      store.read(note).ifPresent(dead -> release(new String(dead, UTF_8)));
      store.write(note, self.getBytes(UTF_8));
      return lock;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private void release(String dead) {
    try {
      host.client()
          .get(Lease.LEASES, host.key(Names.LOCK))
          .filter(lease -> Json.text(lease.spec().path("holderIdentity")).equals(dead))
          .ifPresent(lease -> host.client().deleteUnchanged(Lease.LEASES, lease));
    } catch (ApiException e) {
      // A conflict means that another has just taken it over.
      if (!e.conflict()) {
        throw e;
      }
    }
  }
}
