package dev.slipway.doctor.rules.nodes;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import java.util.List;

/** The parts of a control plane, each with all its replicas. They are no objects. */
public final class Components {
  public static final Ref API_SERVER = named("kube-apiserver");
  public static final Ref CONTROLLER_MANAGER = named("kube-controller-manager");
  public static final Ref SCHEDULER = named("kube-scheduler");
  public static final Ref ETCD = named("etcd");
  public static final List<Ref> ALL = List.of(ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER);

  static final String NAMESPACE = "kube-system";

  private Components() {}

  public static Ref named(String name) {
    return new Ref("Component", "", name);
  }

  /** One program on one machine, such as a kubelet. */
  public static Ref on(String host, String program) {
    return named(program + " on " + host);
  }

  /** Its static pods. A managed cluster shows none. */
  public static List<Pod> pods(Cluster cluster, Ref component) {
    return cluster.pods().in(NAMESPACE).stream()
        .filter(pod -> pod.object().name().equals(component.name() + "-" + pod.node()))
        .toList();
  }
}
