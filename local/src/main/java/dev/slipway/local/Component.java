package dev.slipway.local;

/** One process of a control plane. */
public enum Component {
  ETCD("etcd", "etcd"),
  APISERVER("apiserver", "kube-apiserver"),
  CONTROLLER_MANAGER("controller-manager", "kube-controller-manager"),
  SCHEDULER("scheduler", "kube-scheduler");

  private final String label;
  private final String program;

  Component(String label, String program) {
    this.label = label;
    this.program = program;
  }

  /** The name of its process in a control plane, such as {@code member1-apiserver}. */
  public String in(String plane) {
    return plane + "-" + label;
  }

  String label() {
    return label;
  }

  /** The name of its binary. */
  public String program() {
    return program;
  }
}
