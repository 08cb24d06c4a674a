package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Version;
import dev.slipway.core.yaml.Field;
import java.util.List;
import java.util.Optional;

/** What to say to a file that asks for KubeSphere. */
final class KubeSphere {
  /** KubeSphere from one release on, and the minor releases of Kubernetes that it works on. */
  private record Support(Version from, int oldest, int newest) {}

  private static final List<Support> RELEASES =
      List.of(
          new Support(new Version(3, 4, 1), 21, 26),
          new Support(new Version(3, 4, 0), 19, 26),
          new Support(new Version(3, 3, 1), 19, 24),
          new Support(new Version(3, 3, 0), 19, 23),
          new Support(new Version(3, 2, 0), 19, 22),
          new Support(new Version(3, 1, 0), 15, 20),
          new Support(new Version(2, 1, 1), 15, 18));

  private KubeSphere() {}

  /** Reports it at the field that gives its version, or would. */
  static void report(Field release, Version kubernetes) {
    String conflict =
        Version.parse(release.typed().strip())
            .map(version -> conflict(version, kubernetes))
            .orElse("");
    release
        .named("KubeSphere")
        .judgement(
            "kubesphere-not-installed",
            conflict
                + "Slipway does not install KubeSphere. It builds Kubernetes v%s instead, with its"
                    .formatted(kubernetes)
                + " etcd, containerd, network plugin and DNS, and without KubeSphere's console and"
                + " components.",
            "Remove KubeSphere from the file.");
  }

  private static String conflict(Version release, Version kubernetes) {
    Optional<Support> support =
        RELEASES.stream().filter(known -> release.compareTo(known.from()) >= 0).findFirst();
    if (release.atLeast(3, 5)
        || support.isEmpty()
        || kubernetes.minor() <= support.get().newest()) {
      return "";
    }
    String cause =
        !release.atLeast(3, 4) && kubernetes.atLeast(1, 25)
            ? "it needs batch/v1beta1, which is gone in Kubernetes 1.25, and "
            : "it ";
    return "KubeSphere v%s cannot run on this cluster: %sworks only on 1.%s to 1.%s. "
        .formatted(release, cause, support.get().oldest(), support.get().newest());
  }
}
