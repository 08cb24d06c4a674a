package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Network;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What others have left on a host that is not yet ours. Slipway removes none of it. */
final class LeftoverRules {
  private LeftoverRules() {}

  static Stream<Finding> cluster(Candidate host) {
    if (host.ours()) {
      return Stream.empty();
    }
    HostFacts.Software software = host.facts().software();
    List<Finding> findings = new ArrayList<>();
    if (!software.clusterFiles().isEmpty()) {
      findings.add(
          host.error(
                  "another-cluster",
                  host.name() + " belongs or belonged to another cluster.",
                  "If that cluster is no longer needed, run 'slipway delete' with its file, or on the host 'kubeadm reset' or its distribution's uninstaller. Then remove what is still there of the files listed.")
              .withEvidence(software.clusterFiles()));
    }
    if (software.etcdData() && host.runsEtcd()) {
      String folder = host.spec().etcd().dataDir();
      findings.add(
          host.error(
              "etcd-data-exists",
              "%s holds the data of another etcd in %s.".formatted(host.name(), folder),
              "Stop that etcd and move %s/member away, or set etcd.dataDir to another folder."
                  .formatted(folder)));
    }
    return findings.stream();
  }

  static Stream<Finding> programs(Candidate node) {
    return node.facts().software().foreign().stream()
        .filter(_ -> !node.ours())
        .collect(Collectors.partitioningBy(path -> path.endsWith("/kubelet")))
        .entrySet()
        .stream()
        .filter(kind -> !kind.getValue().isEmpty())
        .map(kind -> kind.getKey() ? kubelet(node) : runtime(node, kind.getValue()));
  }

  private static Finding kubelet(Candidate node) {
    return node.doubt(
        "foreign-kubelet",
        node.name() + " has a kubelet in /usr/bin, whose package would compete for the service.",
        "Remove the packages kubelet and kubeadm.");
  }

  private static Finding runtime(Candidate node, List<String> paths) {
    return node.doubt(
        "foreign-runtime",
        "%s already has a container runtime: %s. Slipway replaces containerd's service and configuration, which may stop its containers."
            .formatted(node.name(), Words.list(paths)),
        "Remove that runtime.");
  }

  static Stream<Finding> podNetwork(Candidate node) {
    List<String> files =
        node.facts().software().cniFiles().stream()
            .filter(path -> !path.contains("slipway"))
            .toList();
    return node.ours() || files.isEmpty() || node.spec().network().plugin() == Network.Plugin.NONE
        ? Stream.empty()
        : Stream.of(
            node.warning(
                    "cni-leftovers",
                    "%s has the configuration of another pod network. containerd uses the file whose name sorts first."
                        .formatted(node.name()),
                    "Remove the files listed, and reboot to be rid of that network's devices.")
                .withEvidence(files));
  }
}
