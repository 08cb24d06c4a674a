package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.ClusterSpec;
import java.util.List;

/** The folders that a cluster fills. */
record Storage(String images, String etcd) {
  static final String PODS = "/var/lib/kubelet";
  static final String PROGRAMS = "/usr/local/bin";

  static Storage of(ClusterSpec spec) {
    String images = spec.registry().containerdDataDir();
    return new Storage(images.isEmpty() ? "/var/lib/containerd" : images, spec.etcd().dataDir());
  }

  List<String> all() {
    return List.of(PROGRAMS, PODS, images, etcd);
  }
}
