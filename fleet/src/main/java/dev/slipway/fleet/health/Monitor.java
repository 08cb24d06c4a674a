package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after the status of one cluster. Probing and reporting have a thread each, and reporting
 * never calls the member, so a silent member delays neither its own bad news nor another cluster.
 */
final class Monitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

  private enum Task {
    PROBE,
    REPORT
  }

  /** The outcome of the probes so far. */
  private sealed interface Verdict {
    /** None yet, so whatever is stored stands. */
    record Pending() implements Verdict {}

    record Well(String id, Survey survey) implements Verdict {}

    record Unwell(Condition ready) implements Verdict {}
  }

  private final Members members;
  private final String name;
  private final String uid;
  private final Pace pace;
  private final StatusWriter writer;
  private final Streak streak;
  private final WorkQueue<Task> tasks;
  private volatile Verdict verdict = new Verdict.Pending();
  private volatile @Nullable Survey survey;
  private volatile long concludedNanos;
  private volatile boolean closing;

  Monitor(KubeClient hub, Members members, String name, String uid, Pace pace) {
    this.members = members;
    this.name = name;
    this.uid = uid;
    this.pace = pace;
    writer = new StatusWriter(hub, members.clusters());
    streak = new Streak(pace.patience());
    tasks = new WorkQueue<>("status of " + name);
  }

  String uid() {
    return uid;
  }

  void start() {
    tasks.add(Task.REPORT);
    tasks.add(Task.PROBE);
    tasks.start(
        Task.values().length,
        task ->
            members
                .cluster(name)
                .filter(cluster -> cluster.object().uid().equals(uid))
                .map(cluster -> task == Task.PROBE ? probe(cluster) : report(cluster))
                .orElse(Outcome.DONE));
  }

  void accessChanged() {
    tasks.add(Task.PROBE);
  }

  void clusterChanged() {
    tasks.add(Task.REPORT);
  }

  @Override
  public void close() {
    closing = true;
    tasks.close();
    endSurvey();
  }

  private Outcome probe(Cluster cluster) {
    long started = System.nanoTime();
    Verdict found = members.access(name).map(this::examine).orElseGet(Verdict.Pending::new);
    if (found instanceof Verdict.Well) {
      streak.passed();
      conclude(found);
      return Outcome.again(pace.period());
    }
    if (found instanceof Verdict.Unwell
        && (streak.failed(started, System.nanoTime()) || !cluster.ready())) {
      conclude(found);
    }
    return Outcome.again(pace.retry());
  }

  private Verdict examine(Members.Access access) {
    return switch (access) {
      case Members.Access.Missing(String why) -> away(Readiness.unreachable(why));
      case Members.Access.Granted(KubeClient client) ->
          switch (Probe.of(client, pace.timeout())) {
            case Probe.Result.Failed(Condition ready) -> away(ready);
            case Probe.Result.Passed(String id) -> {
              Survey current = surveyThrough(client);
              yield current
                  .problem()
                  .<Verdict>map(why -> new Verdict.Unwell(Readiness.unreadable(why)))
                  .orElseGet(() -> new Verdict.Well(id, current));
            }
          };
    };
  }

  /** An outage can leave watches silent for good, so a member that returns is surveyed anew. */
  private Verdict away(Condition ready) {
    if (verdict instanceof Verdict.Unwell) {
      endSurvey();
    }
    return new Verdict.Unwell(ready);
  }

  private Survey surveyThrough(KubeClient client) {
    Survey current = survey;
    if (current != null && current.uses(client)) {
      return current;
    }
    endSurvey();
    Survey fresh = new Survey(client, () -> tasks.add(Task.REPORT));
    survey = fresh;
    fresh.start();
    return fresh;
  }

  private void endSurvey() {
    Survey ended = survey;
    survey = null;
    if (ended != null) {
      ended.close();
    }
  }

  private void conclude(Verdict next) {
    // A probe that closing has cut short says nothing of the member.
    if (!closing && !next.equals(verdict) && !onlyRewords(next)) {
      concludedNanos = System.nanoTime();
      if (next instanceof Verdict.Unwell(Condition ready)) {
        LOG.warn("{} is not Ready: {}", name, ready.message());
      } else {
        LOG.info("{} answers", name);
      }
      verdict = next;
      tasks.add(Task.REPORT);
    }
  }

  /** A broken connection fails in other words each time, which is not worth a write each time. */
  private boolean onlyRewords(Verdict next) {
    return verdict instanceof Verdict.Unwell(Condition before)
        && next instanceof Verdict.Unwell(Condition after)
        && before.reason().equals(after.reason())
        && System.nanoTime() - concludedNanos < pace.patience().toNanos();
  }

  private Outcome report(Cluster cluster) {
    ClusterStatus stored = cluster.status();
    Instant now = Instant.now();
    switch (verdict) {
      case Verdict.Pending() -> writer.write(cluster, "", stored);
      case Verdict.Unwell(Condition ready) ->
          writer.write(cluster, "", Statuses.notReady(stored, ready, now));
      case Verdict.Well(String id, Survey source) ->
          writer.write(
              cluster,
              id,
              source.facts().map(facts -> Statuses.ready(cluster, facts, now)).orElse(stored));
    }
    return Outcome.DONE;
  }
}
