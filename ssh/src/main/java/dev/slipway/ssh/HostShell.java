package dev.slipway.ssh;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.text.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A shell made of workers, on a transport that is connected again when it is lost. */
final class HostShell implements Shell {
  private interface Job {
    Result on(Worker worker) throws IOException, InterruptedException, TimeoutException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(HostShell.class);
  private static final Duration UPLOAD_TIMEOUT = Duration.ofHours(2);

  private final String host;
  private final Duration timeout;
  private final Redial<Workers> connection;
  private final Map<InetSocketAddress, Forwarder> forwarders = new ConcurrentHashMap<>();

  HostShell(String host, Secret password, Duration timeout, Redial.Dial<Transport> dial) {
    this.host = host;
    this.timeout = timeout;
    connection =
        new Redial<>(
            () -> {
              Transport transport = dial.connect();
              return new Workers(
                  transport, new Elevation(host, transport.user(), password, timeout));
            },
            workers -> workers.transport().loss().isEmpty(),
            Workers::close);
  }

  /** Connects and becomes root, so that a mistake shows before any work starts. */
  void proveRoot() throws InterruptedException {
    perform(timeout, _ -> new Result(0, "", ""));
  }

  @Override
  public Result run(String script, Duration limit) throws InterruptedException {
    requireText(script);
    return perform(limit, worker -> worker.run(script, limit));
  }

  @Override
  public void upload(Path file, String destination) throws InterruptedException {
    requireText(destination);
    Result result;
    try (InputStream content = Files.newInputStream(file)) {
      String script = receiver(destination, Files.size(file));
      result = perform(UPLOAD_TIMEOUT, worker -> worker.feed(script, content, UPLOAD_TIMEOUT));
    } catch (IOException e) {
      throw unreadable(file, e);
    } catch (UncheckedIOException e) {
      throw unreadable(file, requireNonNull(e.getCause()));
    }
    if (!result.succeeded()) {
      throw new Failure(
          Finding.error(
                  "upload-failed",
                  host,
                  "%s could not store %s.".formatted(host, destination),
                  "Check that the folder can be written and that its disk has room.")
              .withEvidence(result.err().lines().toList()));
    }
  }

  /** The script that stores its input in a file. */
  private static String receiver(String file, long size) {
    return """
      set -e
      file=%s size=%s
      mkdir -p -- "$(dirname -- "$file")"
      draft=$(mktemp -- "$file.XXXXXX")
      trap 'rm -f -- "$draft"' EXIT
      head -c "$size" >"$draft"
      [[ $(stat -c %%s -- "$draft") == "$size" ]]
      mv -fT -- "$draft" "$file"
      """
        .formatted("'" + file.replace("'", "'\\''") + "'", size);
  }

  private Failure unreadable(Path file, IOException cause) {
    return new Failure(
        Finding.error(
            "upload-failed",
            host,
            "%s cannot be read, to copy it to %s: %s.".formatted(file, host, Reasons.of(cause)),
            "Check the file, and run the command again."),
        cause);
  }

  private void requireText(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new Failure(
          Finding.error(
              "script-invalid",
              host,
              "A script for %s holds a NUL character, which bash cannot read.".formatted(host),
              "Remove that character from the script or value."));
    }
  }

  private Result perform(Duration limit, Job job) throws InterruptedException {
    Workers workers = workers();
    try {
      Worker worker = workers.take();
      boolean answered = false;
      try {
        Result result = job.on(worker);
        answered = true;
        return result;
      } finally {
        if (!answered) {
          worker.release();
        }
        workers.giveBack(worker);
      }
    } catch (TimeoutException _) {
      throw new Failure(
          Finding.error(
              "script-timeout",
              host,
              "A script on %s did not end within %s s, and was stopped."
                  .formatted(host, limit.toSeconds()),
              "Check the host's load and disks, and run the command again."));
    } catch (Transport.Declined e) {
      throw new Failure(
          Finding.error(
              "shell-unusable",
              host,
              "The SSH server of %s opens no session: %s.".formatted(host, e.getMessage()),
              "Check MaxSessions in its sshd_config."));
    } catch (IOException e) {
      throw lost(workers.transport().loss().orElseGet(() -> Reasons.of(e)));
    }
  }

  private Workers workers() throws InterruptedException {
    return connection.get().orElseThrow(() -> lost("the connection was closed"));
  }

  private Failure lost(String why) {
    return new Failure(
        Finding.error(
            "host-lost",
            host,
            "The connection to %s was lost: %s.".formatted(host, why),
            "Check the host's power and network, and run the same command again."));
  }

  @Override
  public InetSocketAddress forward(String address, int port) {
    InetSocketAddress target = InetSocketAddress.createUnresolved(address, port);
    if (!forwarders.containsKey(target)) {
      requireForwarding(address, port);
    }
    return forwarders
        .computeIfAbsent(
            target,
            _ -> new Forwarder(host, () -> workers().transport().connect(address, port, timeout)))
        .address();
  }

  /** A ban would otherwise show only as connections that are reset. */
  private void requireForwarding(String address, int port) {
    try {
      workers().transport().connect(address, port, timeout).hangUp().run();
    } catch (IOException e) {
      if (e instanceof Transport.Declined declined && declined.forbidden()) {
        throw new Failure(Forwarder.forbidden(host, host, address + ":" + port));
      }
      LOG.debug("{} does not reach {}:{} yet: {}", host, address, port, e.toString());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    forwarders.values().forEach(Forwarder::close);
    connection.close();
  }
}
