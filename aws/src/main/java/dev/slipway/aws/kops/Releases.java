package dev.slipway.aws.kops;

import dev.slipway.cluster.spec.Version;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.hosts.kubekey.KubernetesVersion;
import java.util.Optional;

/** Reads release numbers. */
final class Releases {
  private Releases() {}

  static Version kubernetes(Field field) {
    Version usual = KubernetesVersion.DEFAULT;
    if (!field.isSet()) {
      field.warning(
          "version-unset",
          "No Kubernetes version is set, so it is v" + usual + ". Slipway reads no channel.",
          "Set kubernetesVersion, so that a newer Slipway builds the same cluster.");
      return usual;
    }
    Optional<Version> early = Version.parsePreRelease(field.typed().strip());
    early.ifPresent(
        version ->
            field.warning(
                "version-pre-release",
                "Kubernetes " + version + " is a pre-release, and not meant for production.",
                "Use a final release."));
    return early.or(() -> exact(field, usual.toString())).orElse(usual);
  }

  static Optional<Version> exact(Field field, String example) {
    String text = field.text();
    Optional<Version> version = Version.parse(text);
    if (version.isEmpty() && !text.isEmpty()) {
      field.error(
          "version-invalid",
          "'" + Words.shown(text) + "' is not the number of a release.",
          "Write all three parts, as in " + example + ".");
    }
    return version;
  }
}
