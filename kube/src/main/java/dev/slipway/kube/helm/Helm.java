package dev.slipway.kube.helm;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Installs and renders charts with the Helm 3 binary. All trouble is a {@link Failure}. */
public final class Helm {
  private static final int REVISIONS_KEPT = 5;
  private static final int CAUSE_LINES = 2;
  private static final int EVIDENCE_LINES = 20;
  private static final String ERROR = "Error: ";

  private final Path binary;

  public Helm(Path binary) {
    this.binary = binary.toAbsolutePath();
  }

  /**
   * Installs or upgrades the release, unless it is current. It returns once the objects exist;
   * whether they become ready is for the caller to watch. The caller must be the release's only
   * writer, since an operation that is under way looks like one that was killed.
   */
  public void install(KubeClient client, Release release) throws InterruptedException {
    Optional<Revision> latest = Revision.latest(client, release.key());
    if (latest.filter(it -> it.isCurrent(release.chartVersion(), release.values())).isPresent()) {
      return;
    }
    latest.filter(Revision::isUnfinished).ifPresent(revision -> revision.markFailed(client));
    // Without --reset-values, no values would mean the previous ones.
    run(
        "install",
        release,
        Kubeconfig.render("slipway", client.endpoint()),
        List.of(
            "upgrade",
            "--install",
            "--create-namespace",
            "--reset-values",
            "--history-max=" + REVISIONS_KEPT));
  }

  /**
   * The objects that the chart makes on a Kubernetes such as 1.34.3, its CRDs first. No cluster is
   * asked.
   */
  public List<JsonNode> template(Release release, String kubernetesVersion)
      throws InterruptedException {
    return Yaml.parseAll(
        run(
            "render",
            release,
            "",
            List.of("template", "--include-crds", "--kube-version=" + kubernetesVersion)));
  }

  private String run(String verb, Release release, String kubeconfig, List<String> options)
      throws InterruptedException {
    List<String> command = new ArrayList<>(List.of(binary.toString()));
    command.addAll(options);
    command.addAll(
        List.of(
            "--namespace=" + release.namespace(),
            "--values=-",
            "--",
            release.name(),
            release.chart().toAbsolutePath().toString()));
    try (Workspace workspace = new Workspace()) {
      Workspace.Result result = workspace.run(command, kubeconfig, Yaml.write(release.values()));
      if (result.status() != 0) {
        throw new Failure(refusal(verb, release, result));
      }
      return result.output();
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "helm-unusable",
              release.toString(),
              "Cannot run " + binary + ": " + Reasons.of(e) + ".",
              "Check that it suits this machine, that its folder allows programs to run, and that the temporary folder has room."),
          e);
    }
  }

  private static Finding refusal(String verb, Release release, Workspace.Result result) {
    List<String> lines = result.errors().lines().filter(line -> !line.isBlank()).toList();
    List<String> fromError = lines.stream().dropWhile(line -> !line.startsWith(ERROR)).toList();
    String cause =
        fromError.isEmpty()
            ? "it ended with the status " + result.status()
            : fromError.stream()
                .limit(CAUSE_LINES)
                .map(String::strip)
                .collect(Collectors.joining(" "))
                .replaceFirst(ERROR, "");
    return Finding.error(
            "helm-failed",
            release.toString(),
            "Helm could not %s %s: %s.".formatted(verb, release, cause.replaceFirst("[.:]$", "")),
            cause.contains("invalid ownership metadata")
                ? "That object was installed in another way. Remove that installation, or give the object the label and annotations that Helm names."
                : "Mend what Helm names, and run this again.")
        .withEvidence(
            (fromError.isEmpty() ? lines : fromError).stream().limit(EVIDENCE_LINES).toList());
  }
}
