package dev.slipway.fleet.health;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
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

  private final Members members;
  private final String name;
  private final String uid;
  private final Pace pace;
  private final StatusWriter writer;
  private final Checkup checkup;
  private final Heartbeat heartbeat;
  private final WorkQueue<Task> tasks;
  private volatile Verdict verdict = new Verdict.Pending();

  private volatile long concludedNanos;
  private volatile boolean closing;

  Monitor(KubeClient hub, Members members, String name, String uid, Pace pace) {
    this.members = members;
    this.name = name;
    this.uid = uid;
    this.pace = pace;
    writer = new StatusWriter(hub, members.clusters());
    tasks = new WorkQueue<>("status of " + name);
    checkup = new Checkup(Caller.HUB, pace, () -> tasks.add(Task.REPORT));
    heartbeat = new Heartbeat(hub, pace);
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

  boolean hasFoundWell() {
    return verdict instanceof Verdict.Well;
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
    checkup.close();
  }

  private Outcome probe(Cluster cluster) {
    if (cluster.pulls()) {
      checkup.close();
      heartbeat.look(cluster).ifPresent(this::conclude);
      return Outcome.again(Heartbeat.BETWEEN_LOOKS);
    }
    members
        .access(name)
        .flatMap(access -> checkup.look(access, cluster.ready()))
        .ifPresent(this::conclude);
    return Outcome.again(checkup.pause());
  }

  private void conclude(Verdict next) {
    // A probe that closing has cut short says nothing of the member.
    if (!closing && !next.equals(verdict) && !onlyRewords(next)) {
      concludedNanos = System.nanoTime();
      if (next instanceof Verdict.Unwell(Condition ready)) {
        LOG.warn("{} is not Ready: {}", name, ready.message());
      } else if (!(verdict instanceof Verdict.Well)) {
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
    // Until the first news, whatever is stored stands.
    ClusterStatus standing =
        Condition.find(stored.conditions(), Readiness.TYPE)
                .filter(ready -> !ready.reason().equals(Members.UNSEEN))
                .isPresent()
            ? stored
            : Statuses.notReady(stored, Readiness.unseen(cluster), now);
    switch (verdict) {
      case Verdict.Pending() -> writer.write(cluster, "", standing);
      case Verdict.Unwell(Condition ready) ->
          writer.write(cluster, "", Statuses.notReady(stored, ready, now));
      case Verdict.Well(String id, String access, Verdict.Source source) ->
          writer.write(
              cluster,
              id,
              source
                  .statusOf(cluster)
                  .map(facts -> Statuses.ready(stored, facts, access, now))
                  .orElse(standing));
    }
    return Outcome.DONE;
  }
}
