package dev.slipway.cli.init;

import dev.slipway.cli.kk.SampleFiles;
import dev.slipway.cli.kops.SampleManifests;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.hosts.kubekey.KubernetesVersion;
import dev.slipway.hosts.kubekey.Placeholders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The documents of a starting folder. Pure.
 *
 * @param zone of the clusters, if they are on AWS
 */
record Starter(String name, List<String> members, Ground ground, String zone, boolean components) {
  static final String FLEET = "fleet.yaml";
  private static final String COMPONENTS = "components.yaml";

  /** What the members run on. */
  enum Ground {
    LOCAL,
    SSH,
    AWS
  }

  /** By their names, in the order in which to read them. */
  Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>();
    files.put(FLEET, modelined(List.of(fleet())));
    if (ground != Ground.LOCAL) {
      members.forEach(member -> files.put(clusterFile(member), modelined(cluster(member))));
    }
    if (components) {
      files.put(COMPONENTS, modelined(List.of(SampleFiles.components())));
    }
    files.put("workload.yaml", workload());
    files.put("policy.yaml", modelined(List.of(policy())));
    return files;
  }

  static String clusterFile(String member) {
    return "cluster-" + member + ".yaml";
  }

  private static String modelined(List<String> documents) {
    return documents.stream()
        .map(document -> SchemaFiles.MODELINE + document)
        .collect(Collectors.joining("---\n"));
  }

  /** In quotes where it would be a number or a boolean. */
  private static String text(String word) {
    return Yaml.write(Json.tree(word)).strip();
  }

  private String fleet() {
    return """
        # The hub and its members. `slipway apply -f` on this folder builds and joins the clusters,
        # and gives the hub all other documents. Edit any file and apply again.
        apiVersion: slipway.dev/v1alpha1
        kind: Fleet
        metadata:
          name: %s
        spec:
          hub:
            # Processes on this machine, which `slipway down` stops.
            local: true
        %s  members:
        %s    # A cluster that you have already:
            # - {name: old, context: CONTEXT_OF_YOUR_KUBECONFIG}
        """
        .formatted(
            text(name),
            ground == Ground.LOCAL ? "" : hostedHub(),
            members.stream().map(this::member).collect(Collectors.joining()));
  }

  private String hostedHub() {
    return """
        # For a hub that outlasts this machine, run it in a member instead, and put what
        # `slipway image push REGISTRY` prints in spec.image:
        # member: %s
        """
        .formatted(text(members.getFirst()))
        .indent(4);
  }

  private String member(String member) {
    boolean first = member.equals(members.getFirst());
    List<String> lines = new ArrayList<>(List.of("- name: " + text(member)));
    lines.add(
        ground == Ground.LOCAL
            ? "  simulated: true"
                + (first ? " # a real control plane on this machine; no container runs" : "")
            : "  file: " + clusterFile(member));
    lines.add("  labels: {env: demo}" + (first ? " # what policies select by" : ""));
    if (components) {
      lines.add("  components: " + COMPONENTS);
    }
    return String.join("\n", lines).indent(4);
  }

  private List<String> cluster(String member) {
    if (ground == Ground.AWS) {
      return SampleManifests.commented(member + ".k8s.local", zone);
    }
    return List.of(
        "# Replace each address and internalAddress. Until then nothing is applied.\n"
            + SampleFiles.commented(
                member, KubernetesVersion.DEFAULT, machine(member, 1), machine(member, 2)));
  }

  /** 192.0.2.0/24 is reserved for documentation. */
  private SampleFiles.Machine machine(String member, int number) {
    return new SampleFiles.Machine(
        Placeholders.address(member + "-" + number),
        "192.0.2." + (10 * (members.indexOf(member) + 1) + number));
  }

  private String workload() {
    return """
        # Ordinary Kubernetes objects. The hub runs none of them: policy.yaml sends them to members.
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          replicas: %d # in the whole fleet
          selector:
            matchLabels: {app: web}
          template:
            metadata:
              labels: {app: web}
            spec:
              containers:
                - name: web
                  image: nginx:1.29
                  readinessProbe:
                    httpGet: {path: /, port: 80}
        ---
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          selector: {app: web}
          ports:
            - port: 80
        """
        .formatted(2 * members.size());
  }

  private static String policy() {
    return """
        # Which objects go to which members. `slipway fleet why deployment/web` explains the result.
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata:
          name: web
        spec:
          resourceSelectors:
            - {apiVersion: apps/v1, kind: Deployment, name: web}
            - {apiVersion: v1, kind: Service, name: web}
          placement:
            clusterAffinity:
              labelSelector:
                matchLabels: {env: demo}
            replicaScheduling:
              # Equal shares. With Duplicated, each member runs all replicas.
              replicaSchedulingType: Divided
        """;
  }
}
