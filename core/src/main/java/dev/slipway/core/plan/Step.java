package dev.slipway.core.plan;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * One change or wait. It must be safe to run again, since a rerun is the repair.
 *
 * @param id unique in its plan, such as {@code hub/etcd}
 * @param subject the host or cluster concerned; progress is grouped by it
 * @param description what it does, such as "Start etcd"
 * @param needs the ids of the steps that must succeed first
 */
public record Step(
    String id, String subject, String description, List<String> needs, Action action) {

  /** A step's work. It fails by throwing, best a {@link Failure}, or by reporting an error. */
  @FunctionalInterface
  public interface Action {
    void run(StepContext context) throws IOException, InterruptedException;
  }

  public Step {
    needs = List.copyOf(needs);
  }

  public static Step of(String id, String subject, String description, Action action) {
    return new Step(id, subject, description, List.of(), action);
  }

  /** This step, with further needs. */
  public Step after(String... ids) {
    return after(List.of(ids));
  }

  public Step after(Collection<String> ids) {
    List<String> all = Stream.concat(needs.stream(), ids.stream()).distinct().toList();
    return new Step(id, subject, description, all, action);
  }
}
