package dev.slipway.aws.roll;

import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.kube.client.KubeClient;

/** What a rolling update needs of a cluster and its cloud. */
public interface Levers {
  /**
   * Asks the cluster's API only if told to, and once a control plane has reported that it is up.
   */
  Census look(boolean inside) throws InterruptedException;

  /** Only for a cluster that has answered. */
  KubeClient api();

  /** Takes an instance out of its group, which launches another. */
  void detach(InstanceGroup group, String instance);

  void terminate(Member member);
}
