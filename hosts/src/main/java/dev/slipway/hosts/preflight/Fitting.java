package dev.slipway.hosts.preflight;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes the choices that the file leaves to the hosts' kernels. They rest only on what neither
 * building the cluster nor rebooting changes, so every run makes the same ones.
 */
public final class Fitting {
  private static final String MODE = "kubernetes.proxyMode";
  private static final String DNS = "kubernetes.nodelocaldns";
  private static final String PROXY = "kubernetes.kubeProxyConfiguration";
  private static final String TABLE = PROXY + ".conntrack.maxPerCore";

  /** There is a blueprint even beside errors, so that the other checks can go on. */
  public record Result(Blueprint blueprint, List<Finding> findings) {}

  private final ClusterSpec spec;
  private final Kubernetes kubernetes;
  private final Map<String, HostFacts> facts;
  private final List<Finding> findings = new ArrayList<>();

  private Fitting(ClusterSpec spec, Map<String, HostFacts> facts) {
    this.spec = spec;
    this.kubernetes = spec.kubernetes();
    this.facts = facts;
  }

  /** The facts are by host name; a node without any has no say. */
  public static Result fit(
      ClusterSpec spec, Blueprint.Versions versions, Map<String, HostFacts> facts) {
    Fitting fitting = new Fitting(spec, facts);
    Blueprint blueprint =
        new Blueprint(
            spec, versions, fitting.proxyMode(), fitting.nodeLocalDns(), fitting.resizesTable());
    return new Result(blueprint, List.copyOf(fitting.findings));
  }

  private Kubernetes.ProxyMode proxyMode() {
    String overlaid = Json.text(kubernetes.kubeProxyConfiguration().path("mode"));
    Optional<Kubernetes.ProxyMode> inOverlay =
        Stream.of(Kubernetes.ProxyMode.values())
            .filter(mode -> mode.name().equalsIgnoreCase(overlaid))
            .findFirst();
    Kubernetes.ProxyMode asked = inOverlay.orElse(kubernetes.proxyMode());
    if (kubernetes.disableKubeProxy()) {
      return asked == null ? Kubernetes.ProxyMode.IPTABLES : asked;
    }
    if (asked == null) {
      List<String> unfit = unfitFor(Kubernetes.ProxyMode.IPVS);
      fallBack(
          unfit,
          "ipvs-unavailable",
          MODE,
          "cannot run IPVS, so kube-proxy uses iptables",
          "iptables");
      return unfit.isEmpty() ? Kubernetes.ProxyMode.IPVS : Kubernetes.ProxyMode.IPTABLES;
    }
    refuse(
        unfitFor(asked),
        "proxy-mode-unavailable",
        inOverlay.isPresent() ? PROXY + ".mode" : MODE,
        asked == Kubernetes.ProxyMode.IPVS
            ? "cannot run IPVS, which needs the modules ip_vs, ip_set and dummy"
            : "cannot run kube-proxy's nftables mode, which needs Linux 5.13 and nf_tables",
        "iptables");
    return asked;
  }

  private List<String> unfitFor(Kubernetes.ProxyMode mode) {
    return switch (mode) {
      case IPTABLES -> List.of();
      case IPVS -> nodes(kernel -> lacks(kernel, Feature.IPVS, Feature.IP_SET, Feature.DUMMY));
      case NFTABLES ->
          nodes(
              kernel ->
                  kernel.state(Feature.NFTABLES) == Feature.State.MISSING
                      || Release.isOlder(kernel.release(), "5.13"));
    };
  }

  private boolean nodeLocalDns() {
    List<String> unfit = nodes(kernel -> lacks(kernel, Feature.DUMMY));
    Boolean asked = kubernetes.nodeLocalDns();
    if (asked == null) {
      fallBack(
          unfit,
          "node-local-dns-off",
          DNS,
          "has no dummy devices, so node-local DNS is left out and pods ask CoreDNS directly",
          "false");
      return unfit.isEmpty();
    }
    if (asked) {
      refuse(
          unfit,
          "node-local-dns-unavailable",
          DNS,
          "has no dummy devices, which node-local DNS needs",
          "false");
    }
    return asked;
  }

  private boolean resizesTable() {
    String asked =
        kubernetes.arguments().kubeProxy().stream()
            .filter(flag -> flag.name().equals("conntrack-max-per-core"))
            .map(Kubernetes.Flag::value)
            .findFirst()
            .orElse(kubernetes.kubeProxyConfiguration().at("/conntrack/maxPerCore").asString(""));
    if (kubernetes.disableKubeProxy() || asked.equals("0")) {
      return false;
    }
    List<String> unfit = nodes(kernel -> !kernel.resizesConntrack());
    String cause = "does not let kube-proxy resize the connection table";
    if (asked.isEmpty()) {
      fallBack(unfit, "conntrack-left-alone", TABLE, cause + ", so it keeps its size", "0");
      return unfit.isEmpty();
    }
    refuse(unfit, "conntrack-not-resizable", TABLE, cause, "0");
    return true;
  }

  private void fallBack(List<String> unfit, String code, String path, String cause, String value) {
    if (!unfit.isEmpty()) {
      String fix = "To choose this yourself, set %s to %s.".formatted(path, value);
      findings.add(
          spec.origins().place(Finding.warning(code, path, blame(unfit, cause), fix), path));
    }
  }

  private void refuse(List<String> unfit, String code, String path, String cause, String value) {
    if (!unfit.isEmpty()) {
      String fix = "Set %s to %s, or give every node a kernel that can.".formatted(path, value);
      findings.add(spec.origins().place(Finding.error(code, path, blame(unfit, cause), fix), path));
    }
  }

  private static String blame(List<String> unfit, String cause) {
    return "The kernel of " + Words.list(unfit) + " " + cause + ".";
  }

  private static boolean lacks(HostFacts.Kernel kernel, Feature... features) {
    return !Stream.of(features).allMatch(feature -> kernel.state(feature).isAvailable());
  }

  private List<String> nodes(Predicate<HostFacts.Kernel> unfit) {
    return spec.nodes().stream()
        .map(Host::name)
        .filter(facts::containsKey)
        .filter(name -> unfit.test(requireNonNull(facts.get(name)).kernel()))
        .toList();
  }
}
