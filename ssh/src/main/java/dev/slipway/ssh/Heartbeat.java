package dev.slipway.ssh;

import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Tells a host that is gone from one that is busy. Keep-alives alone cannot, since sshd needs CPU
 * to answer them. So when one is late, this knocks on the SSH port, which the kernel answers
 * however loaded the host is. Only a host that answers neither is given up at once.
 */
record Heartbeat(Ping ping, Knock knock, Consumer<String> lost) implements Runnable {
  interface Ping {
    void send(Runnable answered) throws IOException;
  }

  interface Knock {
    /** Returns if the SSH port takes a new connection. */
    void connect(Duration timeout) throws IOException, InterruptedException;
  }

  /** How long a host may stay silent while its kernel answers. */
  static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Duration LATE = Duration.ofSeconds(3);
  private static final Duration KNOCK = Duration.ofSeconds(4);

  /** Starts only after a failed knock, so that a pause of this process alone loses no host. */
  private static final Duration LAST_CHANCE = Duration.ofSeconds(1);

  /** Ends with the host's loss, or when interrupted. */
  @Override
  public void run() {
    Semaphore answers = new Semaphore(0);
    try {
      while (true) {
        // No answer is due, so this waits out the interval.
        if (!arrives(answers, INTERVAL)) {
          ping.send(answers::release);
          awaitAnswer(answers);
        }
      }
    } catch (IOException e) {
      lost.accept(Reasons.of(e));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void awaitAnswer(Semaphore answers) throws IOException, InterruptedException {
    for (long round = 0; round < LONGEST_SILENCE.dividedBy(LATE.plus(KNOCK)); round++) {
      if (arrives(answers, LATE)) {
        return;
      }
      Deadline endOfRound = Deadline.after(KNOCK);
      boolean there = kernelAnswers();
      if (arrives(answers, endOfRound.left().plus(there ? Duration.ZERO : LAST_CHANCE))) {
        return;
      }
      if (!there) {
        throw new IOException("it answers neither keep-alives nor new connections");
      }
    }
    throw new IOException("it takes connections, but has answered nothing for two minutes");
  }

  private boolean kernelAnswers() throws InterruptedException {
    try {
      knock.connect(KNOCK);
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static boolean arrives(Semaphore answers, Duration within) throws InterruptedException {
    return answers.tryAcquire(within.toNanos(), TimeUnit.NANOSECONDS);
  }
}
