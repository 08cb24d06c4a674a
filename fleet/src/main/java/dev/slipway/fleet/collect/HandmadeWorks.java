package dev.slipway.fleet.collect;

import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.dispatch.Copies;
import dev.slipway.fleet.dispatch.Dispatcher;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Delivers the Works that users and other controllers put into a cluster's namespace themselves,
 * and keeps the finalizers of all Works, which no agent may touch.
 */
public final class HandmadeWorks implements AutoCloseable, Dispatcher.Observer {
  private static final int WORKERS = 4;
  private static final Duration SETTLE = Duration.ofMillis(100);

  private final Works works;
  private final Members members;
  private final Dispatcher dispatcher;
  private final WorkQueue<Key> queue = new WorkQueue<>("handmade works");

  /** Calls on a member wait in a queue of its own, so that a frozen one holds up no other. */
  private final Map<String, WorkQueue<Key>> pushes = new ConcurrentHashMap<>();

  public HandmadeWorks(Works works, Members members, Dispatcher dispatcher) {
    this.works = works;
    this.members = members;
    this.dispatcher = dispatcher;
    works
        .cache()
        .listen(
            (key, _, after) -> {
              if (after != null && (after.template() == null || after.object().terminating())) {
                queue.add(key);
              }
            });
    dispatcher.observe(this);
  }

  public void start() {
    queue.start(WORKERS, key -> works.cache().get(key).map(this::reconcile).orElse(Outcome.DONE));
  }

  @Override
  public void copyChanged(KubeObject copy) {
    if (copy.annotation(Marks.TEMPLATE_UID).isEmpty()) {
      queue.addAfter(Consignment.workOf(copy), SETTLE);
    }
  }

  @Override
  public void reachChanged(String cluster) {
    works.handmadeFor(cluster).forEach(work -> queue.add(work.object().key()));
  }

  @Override
  public void close() {
    queue.close();
    pushes.values().forEach(WorkQueue::close);
  }

  private Outcome reconcile(Work work) {
    KubeObject object = work.object();
    Cluster cluster = memberOf(work).orElse(null);
    if (cluster == null || work.template() != null) {
      // A cluster that leaves the fleet keeps what it has, and a template's copy goes only by its
      // binding.
      if (object.terminating()) {
        works.release(work);
      }
      return Outcome.DONE;
    }
    if (!object.terminating() && !object.finalizers().contains(Marks.WORK_FINALIZER)) {
      ObjectNode guarded = object.copy();
      guarded
          .withObjectProperty("metadata")
          .withArrayProperty("finalizers")
          .add(Marks.WORK_FINALIZER);
      works.store(guarded);
      return Outcome.DONE;
    }
    if (cluster.pulls()) {
      return awaitAgent(work);
    }
    pushes.computeIfAbsent(cluster.name(), this::startPushing).add(object.key());
    return Outcome.DONE;
  }

  private Optional<Cluster> memberOf(Work work) {
    return work.cluster()
        .flatMap(members::cluster)
        .filter(member -> !member.object().terminating());
  }

  private WorkQueue<Key> startPushing(String cluster) {
    WorkQueue<Key> own = new WorkQueue<>("handmade works of " + cluster);
    own.start(
        WORKERS,
        key ->
            works
                .cache()
                .get(key)
                .filter(work -> work.template() == null && memberOf(work).isPresent())
                .filter(work -> work.object().finalizers().contains(Marks.WORK_FINALIZER))
                .map(work -> push(work, cluster))
                .orElse(Outcome.DONE));
    return own;
  }

  private Outcome push(Work work, String cluster) {
    // It goes with the namespace of an earlier Cluster of this name, which left its workloads.
    if (work.object().terminating() && !works.namespaceLasts(work)) {
      works.release(work);
      return Outcome.DONE;
    }
    Consignment consignment = new Consignment(work, works, kind -> dispatcher.reach(cluster, kind));
    if (!consignment.removeUnwanted()) {
      return Outcome.DONE;
    }
    if (work.object().terminating()) {
      works.release(work);
      return Outcome.DONE;
    }
    Optional<Receipt> receipt = consignment.deliver();
    receipt.ifPresent(it -> works.report(work, it.statusOf(work)));
    return receipt.map(Receipt::next).orElse(Outcome.DONE);
  }

  private Outcome awaitAgent(Work work) {
    if (work.object().terminating()) {
      // The agent's rights go with the namespace, so no word of its would ever come.
      if (!work.isRemoved() && works.namespaceLasts(work)) {
        return Outcome.again(Copies.FOREIGN_CHECK);
      }
      works.release(work);
    }
    return Outcome.DONE;
  }
}
