package dev.slipway.doctor.gather;

import dev.slipway.core.parallel.Together;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Reply;
import dev.slipway.kube.control.Poll;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;

/** Reading calls that share a deadline, and go easy on a server that may be struggling. */
final class Calls {
  private static final int AT_ONCE = 12;
  private static final int TOO_MANY_REQUESTS = 429;

  /** Takes in the body of a successful answer. */
  @FunctionalInterface
  interface Body {
    void read(InputStream in) throws IOException;
  }

  private final KubeClient client;
  private final Duration silence;
  private final long deadline;
  private final AtomicInteger unansweredInARow = new AtomicInteger();

  Calls(KubeClient client, Duration silence, Duration total) {
    this.client = client;
    this.silence = silence;
    deadline = System.nanoTime() + total.toNanos();
  }

  /** Does the work for a few at a time, from the first on, and gives the results in order. */
  <K, V> List<V> each(List<K> subjects, Function<K, V> work) throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Map<Integer, V> results = new java.util.concurrent.ConcurrentSkipListMap<>();
    Together.each(
            IntStream.range(0, AT_ONCE).boxed().toList(),
            worker -> {
              int at = next.getAndIncrement();
              while (at < subjects.size() && !Thread.currentThread().isInterrupted()) {
                results.put(at, work.apply(subjects.get(at)));
                at = next.getAndIncrement();
              }
              return worker;
            })
        .orFail();
    return List.copyOf(results.values());
  }

  private boolean overdue() {
    return System.nanoTime() - deadline > 0;
  }

  /** Empty if the answer was read. */
  Optional<Miss> get(Call call, Body body) {
    // When a whole round of calls goes unanswered, as without etcd, so would the next.
    if (unansweredInARow.get() >= AT_ONCE) {
      return Optional.of(Miss.of(Miss.Reason.SILENT));
    }
    if (overdue()) {
      return Optional.of(Miss.of(Miss.Reason.LIMIT));
    }
    Optional<Miss> miss = attempt(call.within(silence), body);
    if (miss.filter(it -> it.reason() == Miss.Reason.SILENT).isPresent()) {
      unansweredInARow.incrementAndGet();
    } else {
      unansweredInARow.set(0);
    }
    return miss;
  }

  private Optional<Miss> attempt(Call call, Body body) {
    try (Reply reply =
        Poll.until(silence, () -> admitted(call)).orElseGet(() -> client.send(call))) {
      body.read(client.accepted(reply).body());
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(Miss.of(e));
    } catch (java.net.SocketTimeoutException _) {
      return Optional.of(Miss.of(Miss.Reason.SILENT));
    } catch (IOException | JacksonException e) {
      // A parser's message would quote the answer, which may be a Secret.
      return Optional.of(Miss.of(e, "the answer broke off or is not JSON"));
    }
  }

  /** A server turns calls away while it is overloaded, or still filling the cache of a kind. */
  private Optional<Reply> admitted(Call call) {
    Reply reply = client.send(call);
    if (reply.status() == TOO_MANY_REQUESTS && !overdue()) {
      reply.close();
      return Optional.empty();
    }
    return Optional.of(reply);
  }
}
