package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Manifest;
import dev.slipway.core.yaml.Yaml;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code kops create cluster} would store for one zone, as documents to edit. */
public final class SampleManifests {
  /** By the start of the line that each goes above. */
  private static final Map<String, String> COMMENTS =
      Map.of(
          "  cloudProvider:",
              """
          The state store is --state or KOPS_STATE_STORE, or a bucket of yours here:
          configBase: s3://BUCKET""",
          "  networking:", "cilium, calico or flannel; or cni, to install your own.",
          "  kubernetesApiAccess:",
              """
          Who may reach the API. Narrow it to your own ranges, and those of the hub.
          SSH is closed: sshAccess and sshKeyName open it.""",
          "  etcdClusters:", "One member for each control-plane group: 1, 3 or 5.",
          "  machineType:",
              "AWS charges for these instances, their volumes and the API's balancer.");

  private SampleManifests() {}

  /** The Cluster first. */
  public static List<String> commented(String name, String zone) {
    Sketch sketch = new Sketch();
    sketch.zones = List.of(zone);
    return sketch.manifests(name, "").stream()
        .sorted(Comparator.comparing(Manifest::kind))
        .map(manifest -> manifest.with(tree -> tree.withObjectProperty("spec").remove("sshAccess")))
        .map(
            manifest ->
                Yaml.write(manifest.tree())
                    .lines()
                    .map(SampleManifests::commented)
                    .collect(Collectors.joining()))
        .toList();
  }

  private static String commented(String line) {
    String comment = COMMENTS.getOrDefault(line.substring(0, line.indexOf(':') + 1), "");
    return comment.lines().map(text -> "  # " + text + "\n").collect(Collectors.joining())
        + line
        + "\n";
  }
}
