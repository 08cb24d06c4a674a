package dev.slipway.cluster.spec;

/** What a host does in the cluster. */
public enum Role {
  ETCD,
  CONTROL_PLANE,
  WORKER
}
