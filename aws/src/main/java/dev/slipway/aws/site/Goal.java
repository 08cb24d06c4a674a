package dev.slipway.aws.site;

/** How far a run takes a cluster. */
public enum Goal {
  /** The store and the cloud's resources. The cluster's API is not dialled: {@code --no-wait}. */
  RESOURCES,

  /**
   * Also what is inside the cluster, if that has started. It waits for no boot and replaces no
   * instance: {@code kops update cluster}.
   */
  UPDATE,

  /** Until the cluster is as its file says: {@code apply} and {@code kops reconcile cluster}. */
  RECONCILE
}
