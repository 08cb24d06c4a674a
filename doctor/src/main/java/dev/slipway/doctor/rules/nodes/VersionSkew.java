package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kubelets that are newer than the API server, or older than it supports. */
final class VersionSkew implements Rule {
  private static final Pattern MINOR = Pattern.compile("v?1\\.(\\d{1,4})\\b");

  /** From this release on a kubelet may be three minor versions behind, and before it two. */
  private static final int WIDER_SKEW = 28;

  @Override
  public void examine(Cluster cluster, Notes notes) {
    String server = cluster.evidence().version();
    Map<Integer, List<String>> byMinor = new TreeMap<>();
    for (Node node : Node.all(cluster)) {
      if (node.object().label("type").equals("virtual-kubelet")) {
        continue;
      }
      minor(Json.text(node.object().status().at("/nodeInfo/kubeletVersion")))
          .ifPresent(
              minor -> byMinor.computeIfAbsent(minor, _ -> new ArrayList<>()).add(node.name()));
    }
    minor(server)
        .ifPresent(
            own -> {
              int oldest = own - (own >= WIDER_SKEW ? 3 : 2);
              byMinor.forEach(
                  (minor, nodes) -> {
                    if (minor > own || minor < oldest) {
                      notes.cause(
                          Cause.of(
                                  "version-skew",
                                  Components.named("kubelet 1." + minor),
                                  "The kubelet on %s has version 1.%s, but the API server (%s) supports only kubelets from 1.%s to 1.%s."
                                      .formatted(Prose.list(nodes), minor, server, oldest, own),
                                  minor > own
                                      ? "Upgrade the control plane first, or go back to the older kubelet."
                                      : "Drain and upgrade those nodes.")
                              .warning()
                              .always());
                    }
                  });
            });
  }

  private static Optional<Integer> minor(String version) {
    Matcher match = MINOR.matcher(version);
    return match.lookingAt() ? Optional.of(Integer.parseInt(match.group(1))) : Optional.empty();
  }
}
