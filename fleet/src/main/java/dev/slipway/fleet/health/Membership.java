package dev.slipway.fleet.health;

import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;

/** Keeps every Cluster's status true, and sees each one into the fleet and out of it. */
public final class Membership implements AutoCloseable {
  private final KubeClient hub;
  private final Members members;
  private final Pace pace;
  private final Lifecycle lifecycle;
  private final Map<String, Monitor> monitors = new ConcurrentHashMap<>();
  private final WorkQueue<String> queue = new WorkQueue<>("monitors");

  /**
   * Construct it before the members start.
   *
   * @param workloadsOn how many workloads still name a cluster; its deletion waits for none
   */
  public Membership(KubeClient hub, Members members, ToIntFunction<String> workloadsOn) {
    this(hub, members, workloadsOn, Pace.USUAL);
  }

  Membership(KubeClient hub, Members members, ToIntFunction<String> workloadsOn, Pace pace) {
    this.hub = hub;
    this.members = members;
    this.pace = pace;
    lifecycle = new Lifecycle(hub, members, workloadsOn);
    members.clusters().listen((key, _, _) -> queue.add(key.name()));
    members.onAccessChange(
        name -> Optional.ofNullable(monitors.get(name)).ifPresent(Monitor::accessChanged));
  }

  /** Call it once the members have started and {@code workloadsOn} can be trusted. */
  public void start() {
    lifecycle.start();
    queue.start(1, this::assignMonitor);
  }

  /**
   * Whether this process has found the cluster well. A stored Ready may be from before an outage.
   */
  public boolean vouchesFor(String cluster) {
    Monitor monitor = monitors.get(cluster);
    return monitor != null && monitor.hasFoundWell();
  }

  @Override
  public void close() {
    queue.close();
    lifecycle.close();
    monitors.values().forEach(Monitor::close);
  }

  private Outcome assignMonitor(String name) {
    Optional<String> uid = members.cluster(name).map(cluster -> cluster.object().uid());
    Monitor current = monitors.get(name);
    if (current != null && uid.equals(Optional.of(current.uid()))) {
      current.clusterChanged();
      return Outcome.DONE;
    }
    if (current != null) {
      monitors.remove(name);
      current.close();
    }
    if (uid.isPresent()) {
      Monitor monitor = new Monitor(hub, members, name, uid.get(), pace);
      monitors.put(name, monitor);
      monitor.start();
    }
    return Outcome.DONE;
  }
}
