package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Version;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The programs' flags. A value may be a secret, so no finding quotes one. */
final class FlagRules {
  private static final Pattern NAME = Pattern.compile("\\p{Alnum}[\\w.-]*");
  private static final String OWN_PKI = "Slipway makes the cluster's certificates and kubeconfigs.";
  private static final String PER_HOST = "It follows from each host's name and internalAddress.";
  private static final String SERVICES = "Set network.kubeServiceCIDR instead.";
  private static final String PODS = "Set network.kubePodsCIDR instead.";

  /** Flags that other parts of the cluster depend on, and what to do instead. */
  private record Owned(String program, String names, String instead) {}

  private static final List<Owned> OWNED =
      List.of(
          new Owned("kube-apiserver", "advertise-address", PER_HOST),
          new Owned(
              "kube-apiserver",
              "secure-port",
              "API servers listen on 6443; a balancer can offer another port."),
          new Owned("kube-apiserver", "service-cluster-ip-range", SERVICES),
          new Owned(
              "kube-apiserver",
              "etcd-(servers|cafile|certfile|keyfile)",
              "Use etcd.external instead."),
          new Owned(
              "kube-apiserver",
              "client-ca-file|tls-cert-file|tls-private-key-file|kubelet-client-(certificate|key)",
              OWN_PKI),
          new Owned("kube-controller-manager", "cluster-cidr", PODS),
          new Owned("kube-controller-manager", "service-cluster-ip-range", SERVICES),
          new Owned(
              "kube-controller-manager",
              "node-cidr-mask-size(-ipv[46])?",
              "Set kubernetes.nodeCidrMaskSize or nodeCidrMaskSizeIPv6 instead."),
          new Owned(
              "kube-controller-manager",
              "kubeconfig|root-ca-file|cluster-signing-(cert|key)-file",
              OWN_PKI),
          new Owned("kube-scheduler", "kubeconfig", OWN_PKI),
          new Owned("kubelet", "hostname-override|node-ip", PER_HOST),
          new Owned("kubelet", "(bootstrap-)?kubeconfig", OWN_PKI),
          new Owned("kubelet", "config", "Use kubernetes.kubeletConfiguration instead."),
          new Owned("kube-proxy", "hostname-override", PER_HOST),
          new Owned("kube-proxy", "config", "Use kubernetes.kubeProxyConfiguration instead."),
          new Owned(
              "etcd",
              "name|initial-cluster(-state)?|(listen|advertise)-client-urls|(listen|initial-advertise)-peer-urls",
              "It follows from the etcd hosts, etcd.port and etcd.peerPort."),
          new Owned("etcd", "data-dir", "Set etcd.dataDir instead."),
          new Owned("etcd", "(peer-)?(cert|key|trusted-ca)-file", OWN_PKI));

  private final Review review;
  private final Version version;

  FlagRules(Review review) {
    this.review = review;
    version = review.spec().kubernetes().version();
  }

  void check() {
    for (Program program : Program.of(review.spec().kubernetes())) {
      if (!program.flags().isEmpty()) {
        program(program);
      }
    }
    // Fields and extraArgs both become etcd's flags, so an index here is none of the file's.
    review.spec().etcd().flags().forEach(flag -> isOurs("etcd.extraArgs", "etcd", flag.name()));
  }

  private void program(Program program) {
    Catalogue known = Catalogue.flagsOf(program.name());
    Set<String> seen = new HashSet<>();
    program.eachFlag(
        (path, flag) -> {
          if (!NAME.matcher(flag.name()).matches()) {
            review.error(
                path,
                "flag-invalid",
                "This argument of " + program.name() + " does not begin with a flag's name.",
                "Write it as name=value, one flag an item.");
          } else if (!seen.add(flag.name())) {
            repeated(path, program, flag.name());
          } else if (!isOurs(path, program.name(), flag.name())
              && VersionRules.isSupported(version)) {
            var _ = known.check(review, path, flag.name());
          }
        });
  }

  private void repeated(String path, Program program, String name) {
    if (program.isControlPlane() && !version.atLeast(1, 31) && !name.equals(GateRules.FLAG)) {
      review.error(
          path,
          "flag-repeated",
          "The flag %s is given to %s more than once, and kubeadm before 1.31 passes on only one value."
              .formatted(name, program.name()),
          "Give it once, with commas between the values if it takes a list.");
    }
  }

  /** Reports the flag if Slipway must set it. */
  private boolean isOurs(String path, String program, String name) {
    Optional<Owned> owned =
        OWNED.stream()
            .filter(rule -> rule.program.equals(program) && name.matches(rule.names))
            .findFirst();
    owned.ifPresent(
        rule ->
            review.error(
                path,
                "flag-reserved",
                "Slipway sets the flag %s of %s itself, and the rest of the cluster depends on its value."
                    .formatted(name, program),
                "Remove it. " + rule.instead));
    return owned.isPresent();
  }
}
