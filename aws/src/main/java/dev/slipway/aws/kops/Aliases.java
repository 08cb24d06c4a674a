package dev.slipway.aws.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.check.Checks;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Field;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The checks of node settings speak of KubeKey's fields. This tells which of kOps's stands for
 * each.
 */
final class Aliases {
  private static final Map<String, String> WORDS =
      words(
          "kubernetes.version", "kubernetesVersion",
          "network.kubeServiceCIDR", "serviceClusterIPRange",
          "network.kubePodsCIDR", "podCIDR",
          "kubernetes.nodeCidrMaskSize", "kubeControllerManager.nodeCIDRMaskSize",
          "Remove disableKubeProxy, or set network.plugin to cilium, or to none and install your own",
              "Enable kubeProxy, or set networking to cilium, or to cni and install your own",
          "kubeProxyArgs and kubeProxyConfiguration", "the other fields of kubeProxy",
          " Use etcd.external instead.", "",
          "each host's name and internalAddress", "each instance",
          "electionTimeout", "leaderElectionTimeout",
          "upstreamDNSServers", "upstreamNameservers",
          "privateRegistry", "containerRegistry");

  private final Map<String, Field> fields = new HashMap<>();

  Aliases(Field spec) {
    fields.put("", spec);
  }

  /** Notes the field, and returns it. */
  Field of(String path, Field field) {
    fields.put(path, field);
    return field;
  }

  List<Kubernetes.Flag> flags(String path, Table table) {
    List<Table.Setting> flags = table.flags();
    for (int i = 0; i < flags.size(); i++) {
      fields.put(path + "[" + i + "]", flags.get(i).source());
    }
    return flags.stream().map(flag -> new Kubernetes.Flag(flag.name(), flag.value())).toList();
  }

  /** What is wrong with the settings, in the file's own words. */
  List<Finding> check(ClusterSpec settings, LocalDate today) {
    return Checks.ofSettings(settings, today).stream().map(this::translated).toList();
  }

  private Finding translated(Finding finding) {
    String path =
        fields.keySet().stream()
            .filter(finding.subject()::startsWith)
            .max(Comparator.comparingInt(String::length))
            .orElseThrow();
    Field field = requireNonNull(fields.get(path));
    return new Finding(
        finding.code(),
        finding.severity(),
        field.path(),
        reworded(finding.message()),
        reworded(finding.fix()),
        finding.evidence(),
        finding.symptoms(),
        field.position(),
        finding.judgement());
  }

  private static String reworded(String text) {
    String reworded = text;
    for (Map.Entry<String, String> word : WORDS.entrySet()) {
      reworded = reworded.replace(word.getKey(), word.getValue());
    }
    return reworded;
  }

  private static Map<String, String> words(String... pairs) {
    Map<String, String> words = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      words.put(pairs[i], pairs[i + 1]);
    }
    return words;
  }
}
