package dev.slipway.fleet.journey;

/** Short ways to write the usual objects. */
final class Samples {
  private Samples() {}

  static String deployment(String name, int replicas) {
    return deployment(name, replicas, "");
  }

  static String deployment(String name, int replicas, String morePodSpec) {
    return """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %1$s}
        spec:
          replicas: %2$d
          selector: {matchLabels: {app: %1$s}}
          template:
            metadata: {labels: {app: %1$s}}
            spec:
              containers: [{name: app, image: "app:1", resources: {requests: {cpu: 1}}}]
              %3$s
        """
        .formatted(name, replicas, morePodSpec);
  }

  static String configMap(String name, String data) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}\n"
        .formatted(name, data);
  }

  /** A policy for all Deployments, with these lines in its spec. */
  static String policy(String name, String... spec) {
    return policyFor("{apiVersion: apps/v1, kind: Deployment}", name, spec);
  }

  static String policyFor(String selectors, String name, String... spec) {
    return ofPolicyGroup("PropagationPolicy", selectors, name, spec);
  }

  static String ofPolicyGroup(String kind, String selectors, String name, String... spec) {
    return "---\napiVersion: policy.karmada.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec:\n  resourceSelectors: [%s]\n  %s\n"
        .formatted(kind, name, selectors, String.join("\n  ", spec));
  }

  static String on(String clusters) {
    return "placement: {clusterAffinity: {clusterNames: [" + clusters + "]}}";
  }

  static String dividedOver(String clusters) {
    return "placement: {clusterAffinity: {clusterNames: ["
        + clusters
        + "]}, replicaScheduling: {}}";
  }
}
