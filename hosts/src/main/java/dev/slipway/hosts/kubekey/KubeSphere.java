package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.platform.Charts;
import dev.slipway.components.stack.Component;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A file's request for KubeSphere.
 *
 * @param document its ClusterConfiguration, which is made up where the file has none
 * @param release as the file names it, or ""
 * @param onlyStorage whether nothing but local storage was asked for
 */
public record KubeSphere(
    Document document, String release, Position position, boolean onlyStorage) {
  /** KubeSphere from one release on, and the minor releases of Kubernetes that it works on. */
  private record Support(Version from, int oldest, int newest) {}

  private static final String LABEL = "/metadata/labels/version";
  private static final String SUBJECT = "KubeSphere";
  private static final List<Support> RELEASES =
      List.of(
          new Support(new Version(3, 4, 1), 21, 26),
          new Support(new Version(3, 4, 0), 19, 26),
          new Support(new Version(3, 3, 1), 19, 24),
          new Support(new Version(3, 3, 0), 19, 23),
          new Support(new Version(3, 2, 0), 19, 22),
          new Support(new Version(3, 1, 0), 15, 20),
          new Support(new Version(2, 1, 1), 15, 18));

  static KubeSphere of(Document document) {
    return new KubeSphere(
        document, Json.text(document.root().at(LABEL)).strip(), document.position(LABEL), false);
  }

  /** For any cluster: the charts depend on its version, so only the components are named. */
  public Finding standInAnywhere(List<Component> components) {
    return standIn(
        components.isEmpty()
            ? "none is on"
            : components.stream().map(Component::name).collect(Collectors.joining(", ")));
  }

  private Finding standIn(String components) {
    return Finding.warning(
            "kubesphere-stand-in",
            SUBJECT,
            "Slipway does not install KubeSphere itself. Upstream charts stand in for its components: "
                + components
                + ".",
            "docs/components.md says what they lack.")
        .at(position);
  }

  /**
   * Says what takes its place. A file that could never have worked as written needs its user's
   * consent.
   */
  public Finding standIn(List<Component> components, Version kubernetes) {
    return Version.parse(release)
        .flatMap(version -> conflict(version, kubernetes))
        .map(
            conflict ->
                Finding.error(
                        "kubesphere-not-installed",
                        SUBJECT,
                        conflict
                            + " Slipway installs upstream charts instead: "
                            + Charts.of(components)
                            + ".",
                        "Remove KubeSphere from the file for a plain cluster, or take these charts.")
                    .at(position)
                    .asJudgement())
        .orElseGet(() -> standIn(Charts.of(components)));
  }

  private static Optional<String> conflict(Version release, Version kubernetes) {
    String cause =
        !release.atLeast(3, 4) && kubernetes.atLeast(1, 25)
            ? "it needs batch/v1beta1, which is gone in Kubernetes 1.25, and "
            : "it ";
    return RELEASES.stream()
        .filter(known -> release.compareTo(known.from()) >= 0)
        .findFirst()
        .filter(support -> !release.atLeast(3, 5) && kubernetes.minor() > support.newest())
        .map(
            support ->
                "KubeSphere v%s cannot run on this cluster: %sworks only on 1.%s to 1.%s."
                    .formatted(release, cause, support.oldest(), support.newest()));
  }
}
