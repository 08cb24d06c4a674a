package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.text.Resources;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A root bash on a host that runs one script after another, for one thread at a time. A script so
 * costs one round trip, and no session, login shell or sudo of its own. The other end is worker.sh.
 */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final byte[] PROGRAM = program();

  private final String mark = UUID.randomUUID().toString();
  private final Semaphore changes = new Semaphore(0);
  private final Capture out = new Capture(mark, changes::release);
  private final Capture err = new Capture(mark, changes::release);
  private final Transport transport;
  private final Transport.Command command;
  private volatile @Nullable IOException unreadable;
  private volatile boolean released;

  private Worker(Transport transport, Elevation elevation)
      throws IOException, InterruptedException {
    this.transport = transport;
    command = transport.start(elevation.commandLine(mark), out, err);
  }

  static Worker start(Transport transport, Elevation elevation)
      throws IOException, InterruptedException {
    Worker worker = new Worker(transport, elevation);
    boolean ready = false;
    try {
      worker.becomeRoot(elevation);
      ready = true;
      return worker;
    } catch (TimeoutException _) {
      throw elevation.timedOut(worker.unansweredOutput());
    } finally {
      if (!ready) {
        worker.release();
      }
    }
  }

  /** The password is sent only in answer to sudo's prompt, so nothing else can read it. */
  private void becomeRoot(Elevation elevation)
      throws IOException, InterruptedException, TimeoutException {
    Deadline deadline = Deadline.after(elevation.timeout());
    boolean asked = false;
    try {
      while (true) {
        waitUntil(() -> out.hasPiece() || err.hasPiece(), deadline);
        String word = (err.hasPiece() ? err : out).take().word();
        if (word.equals(Elevation.ROOT)) {
          break;
        }
        if (asked || !word.equals(Elevation.PROMPT)) {
          throw elevation.stoppedAt(word);
        }
        asked = true;
        send(new ByteArrayInputStream((elevation.password().reveal() + "\n").getBytes(UTF_8)));
      }
      send(new ByteArrayInputStream(PROGRAM));
      // Its first answer takes with it all that the login shell and sudo have printed.
      answer(deadline);
    } catch (EOFException e) {
      if (transport.loss().isPresent()) {
        throw e;
      }
      throw elevation.ended(unansweredOutput(), asked);
    }
  }

  Shell.Result run(String script, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    send(request("run", script));
    return answer(Deadline.after(timeout));
  }

  /** Runs a script that reads exactly this input. If that fails, the worker is spent. */
  Shell.Result feed(String script, InputStream input, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    send(new SequenceInputStream(request("feed", script), input));
    Shell.Result result = answer(Deadline.after(timeout));
    if (!result.succeeded()) {
      release();
    }
    return result;
  }

  private InputStream request(String mode, String script) {
    String text = mark + " " + mode + " " + script.getBytes(UTF_8).length + "\n" + script;
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  /** Writes on another thread, so that the caller can always be interrupted or time out. */
  private void send(InputStream source) {
    Thread.startVirtualThread(
        () -> {
          byte[] buffer = new byte[32 << 10];
          try {
            for (int size = read(source, buffer); size > 0; size = read(source, buffer)) {
              command.input().write(buffer, 0, size);
            }
            command.input().flush();
          } catch (IOException e) {
            // The waiting thread learns why from the outputs, which end too.
            LOG.debug("A worker takes no more input: {}", e.toString());
            command.release();
          }
        });
  }

  private int read(InputStream source, byte[] buffer) {
    try {
      return source.readNBytes(buffer, 0, buffer.length);
    } catch (IOException e) {
      unreadable = e;
      changes.release();
      return 0;
    }
  }

  private Shell.Result answer(Deadline deadline)
      throws IOException, InterruptedException, TimeoutException {
    waitUntil(() -> out.hasPiece() && err.hasPiece(), deadline);
    Capture.Piece output = out.take();
    return new Shell.Result(Integer.parseInt(output.word()), output.text(), err.take().text());
  }

  private void waitUntil(BooleanSupplier condition, Deadline deadline)
      throws IOException, InterruptedException, TimeoutException {
    while (true) {
      boolean ended = out.ended() && err.ended();
      if (condition.getAsBoolean()) {
        return;
      }
      IOException failure = unreadable;
      if (failure != null) {
        throw new UncheckedIOException(failure);
      }
      if (ended) {
        throw new EOFException("its shell was ended");
      }
      if (!changes.tryAcquire(deadline.left().toNanos(), TimeUnit.NANOSECONDS)) {
        throw new TimeoutException();
      }
      changes.drainPermits();
    }
  }

  private String unansweredOutput() {
    return out.rest() + "\n" + err.rest();
  }

  boolean usable() {
    return !released && !out.ended() && !err.ended();
  }

  /** The host then stops a script that still runs. */
  void release() {
    released = true;
    command.release();
  }

  private static byte[] program() {
    return (Resources.text(Worker.class, "worker.sh") + "\0").getBytes(UTF_8);
  }
}
