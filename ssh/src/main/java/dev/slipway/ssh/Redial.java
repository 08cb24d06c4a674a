package dev.slipway.ssh;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is made when it is needed, and again once it is lost. Callers share an attempt
 * that is under way, so that many of them wait for one time-out and not for one each.
 */
final class Redial<T> implements AutoCloseable {
  interface Dial<T> {
    T connect() throws InterruptedException;
  }

  private final Dial<T> dial;
  private final Predicate<T> alive;
  private final Consumer<T> hangUp;
  private @Nullable CompletableFuture<T> attempt;
  private @Nullable Thread dialling;
  private boolean closed;

  Redial(Dial<T> dial, Predicate<T> alive, Consumer<T> hangUp) {
    this.dial = dial;
    this.alive = alive;
    this.hangUp = hangUp;
  }

  /** Empty once this is closed. */
  Optional<T> get() throws InterruptedException {
    try {
      CompletableFuture<T> current = current();
      return current == null ? Optional.empty() : Optional.of(current.get());
    } catch (ExecutionException e) {
      return switch (e.getCause()) {
        case InterruptedException _ -> Optional.empty();
        case RuntimeException failure -> throw failure;
        case null, default -> throw new IllegalStateException(e);
      };
    }
  }

  private synchronized @Nullable CompletableFuture<T> current() {
    if (closed) {
      return null;
    }
    if (attempt != null
        && attempt.state() == Future.State.SUCCESS
        && !alive.test(attempt.resultNow())) {
      hangUp.accept(attempt.resultNow());
      attempt = null;
    }
    if (attempt == null || attempt.isCompletedExceptionally()) {
      CompletableFuture<T> next = new CompletableFuture<>();
      attempt = next;
      dialling = Thread.startVirtualThread(() -> connect(next));
    }
    return attempt;
  }

  private void connect(CompletableFuture<T> outcome) {
    try {
      T connection = dial.connect();
      synchronized (this) {
        if (closed) {
          hangUp.accept(connection);
        }
        outcome.complete(connection);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      outcome.completeExceptionally(e);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed && attempt != null && attempt.state() == Future.State.SUCCESS) {
      hangUp.accept(attempt.resultNow());
    } else if (dialling != null) {
      dialling.interrupt();
    }
    closed = true;
  }
}
