package dev.slipway.doctor.fit;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Small random clusters. Each has labels of its own, so that several can share one server. */
final class Dice {
  private final Random random;
  private final String name;

  Dice(long seed) {
    random = new Random(seed);
    name = "s" + Long.toHexString(seed);
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String sometimes(int oneIn, String text) {
    return random.nextInt(oneIn) == 0 ? text : "";
  }

  private KubeObject parse(String yaml) {
    return new KubeObject(Yaml.parseAll(yaml.replace("$", name)).getFirst().asObject());
  }

  List<KubeObject> nodes() {
    return IntStream.range(0, 2 + random.nextInt(3)).mapToObj(this::node).toList();
  }

  private KubeObject node(int number) {
    return parse(
        """
        {apiVersion: v1, kind: Node, spec: {%s},
         metadata: {name: $-%d, labels: {%s scene: $, $-host: h%d, size: "%s"}},
         status: {allocatable: {cpu: "%s", pods: "%s"}}}"""
            .formatted(
                oneOf(
                    "",
                    "",
                    "",
                    "",
                    "taints: [{key: own, value: a, effect: NoSchedule}]",
                    "taints: [{key: own, effect: PreferNoSchedule}]",
                    "unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]"),
                number,
                oneOf("$-zone: a,", "$-zone: a,", "$-zone: b,", "$-zone: b,", ""),
                number,
                oneOf("1", "2", "3"),
                oneOf("1", "2"),
                oneOf("3", "9", "9")));
  }

  /** They tolerate what a node without a kubelet comes to be tainted with. */
  List<KubeObject> pods(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            number ->
                parse(
                    """
        {apiVersion: v1, kind: Pod, metadata: {name: $-%d, namespace: %s, labels: {app: $-%s, rev: "%s"}},
         spec: {nodeSelector: {scene: $}, affinity: {%s %s %s}, topologySpreadConstraints: [%s],
          tolerations: [%s {key: node.kubernetes.io/not-ready, operator: Exists}, {key: node.kubernetes.io/unreachable, operator: Exists}],
          containers: [{name: main, image: none, resources: {requests: {cpu: %s}}, ports: [%s]}]}}"""
                        .formatted(
                            number,
                            oneOf("default", "default", "default", "kube-public"),
                            oneOf("a", "a", "b"),
                            oneOf("1", "2"),
                            sometimes(5, nodeAffinity()),
                            sometimes(6, term("podAffinity")),
                            sometimes(4, term("podAntiAffinity")),
                            sometimes(2, spread()),
                            sometimes(3, "{key: own, value: %s},".formatted(oneOf("a", "b"))),
                            oneOf("0m", "100m", "100m", "700m"),
                            sometimes(
                                4,
                                "{containerPort: 80, hostPort: 80, %s}"
                                    .formatted(
                                        oneOf(
                                            "protocol: TCP",
                                            "protocol: UDP",
                                            "hostIP: 127.0.0.1",
                                            "hostIP: 127.0.0.2"))))))
        .toList();
  }

  private String nodeAffinity() {
    return "nodeAffinity: {%s: {nodeSelectorTerms: [{matchExpressions: [{key: size, operator: %s, values: ['2']}]}]}},"
        .formatted(PodTerm.REQUIRED, oneOf("In", "NotIn", "Gt", "Lt"));
  }

  private String selector() {
    return "topologyKey: $-%s, labelSelector: {matchLabels: {app: $-%s}}%s"
        .formatted(
            oneOf("host", "zone"), oneOf("a", "a", "b"), sometimes(4, ", matchLabelKeys: [rev]"));
  }

  private String term(String field) {
    return "%s: {%s: [{%s%s}]},"
        .formatted(
            field,
            PodTerm.REQUIRED,
            selector(),
            oneOf("", "", ", namespaces: [kube-public]", ", namespaceSelector: {}"));
  }

  private String spread() {
    return "{%s, maxSkew: 1, whenUnsatisfiable: DoNotSchedule%s%s%s}"
        .formatted(
            selector(),
            sometimes(3, ", nodeTaintsPolicy: Honor"),
            sometimes(3, ", nodeAffinityPolicy: Ignore"),
            sometimes(4, ", minDomains: 3"));
  }
}
