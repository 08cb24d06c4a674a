package dev.slipway.simulator;

import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives a control plane simulated nodes. Its own scheduler and controllers do all that they do in a
 * real cluster; only no container runs. All state is in the cluster, so a simulator that starts
 * again carries on, and writes nothing but its heartbeats while all is as it should be.
 */
public final class Simulator implements AutoCloseable {
  /** How many nodes each member gets. */
  public static final int NODES = 3;

  /** The label, with the value "true", and the annotation that mark a node as simulated. */
  public static final String MARK = "slipway.dev/simulated";

  private final Heartbeats heartbeats;
  private final List<Loop> loops;

  private Simulator(KubeClient member, String memberName) {
    List<String> nodes =
        IntStream.rangeClosed(1, NODES).mapToObj(i -> memberName + "-node-" + i).toList();
    heartbeats = new Heartbeats(member, nodes);
    loops =
        List.of(
            Nodes.start(member, nodes),
            Pods.start(member, nodes),
            LoadBalancers.start(member, memberName));
  }

  /** Returns at once. The member need not be up yet, and may go away and come back. */
  public static Simulator start(KubeClient member, String memberName) {
    return new Simulator(member, memberName);
  }

  /** Stops writing. The nodes stay, and Kubernetes soon finds them not ready. */
  @Override
  public void close() {
    heartbeats.close();
    loops.forEach(Loop::close);
  }
}
