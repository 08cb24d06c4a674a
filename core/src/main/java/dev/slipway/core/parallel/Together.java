package dev.slipway.core.parallel;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * What came of doing one thing for many subjects at once. One's failure does not stop the others,
 * so that all findings come together.
 *
 * @param results of those that did not fail, in the order given
 * @param findings of those that ended in a {@link Failure}, in the same order
 */
public record Together<K, V>(Map<K, V> results, List<Finding> findings) {

  /** The work for one subject. */
  @FunctionalInterface
  public interface Work<K, V> {
    V doFor(K key) throws InterruptedException;
  }

  /** Runs the work for each key on a virtual thread. No thread outlives the call. */
  public static <K, V> Together<K, V> each(Collection<K> keys, Work<K, V> work)
      throws InterruptedException {
    Map<K, V> results = new LinkedHashMap<>();
    List<Finding> findings = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        Map<K, Future<V>> running = new LinkedHashMap<>();
        keys.forEach(key -> running.put(key, threads.submit(() -> work.doFor(key))));
        for (Map.Entry<K, Future<V>> entry : running.entrySet()) {
          try {
            results.put(entry.getKey(), entry.getValue().get());
          } catch (ExecutionException e) {
            findings.addAll(findingsOf(e));
          }
        }
      } finally {
        threads.shutdownNow();
      }
    }
    return new Together<>(Collections.unmodifiableMap(results), List.copyOf(findings));
  }

  /** The results, if nothing failed; otherwise one {@link Failure} with all findings. */
  public Map<K, V> orFail() {
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
    return results;
  }

  private static List<Finding> findingsOf(ExecutionException ended) throws InterruptedException {
    return switch (ended.getCause()) {
      case Failure failure -> failure.findings();
      case InterruptedException interrupted -> throw interrupted;
      case RuntimeException bug -> throw bug;
      case null, default -> throw new IllegalStateException(ended);
    };
  }
}
