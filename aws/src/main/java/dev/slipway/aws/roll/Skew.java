package dev.slipway.aws.roll;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whether a cluster may move to another release of Kubernetes, by that project's rules. Pure. */
public final class Skew {
  private static final String SUBJECT = "kubernetesVersion";

  /**
   * What one instance was launched with.
   *
   * @param up whether it has reported that it runs
   */
  public record Running(String instance, GroupRole role, Version kubernetes, boolean up) {}

  private Skew() {}

  /** An error if it may not go from the release that was last applied to the wanted one. */
  public static Optional<Finding> of(Version wanted, Version applied, List<Running> instances) {
    List<Running> servers =
        instances.stream().filter(it -> it.role() == GroupRole.CONTROL_PLANE).toList();
    Optional<Running> newer =
        servers.stream()
            .filter(it -> it.up() && it.kubernetes().minor() > wanted.minor())
            .findFirst();
    if (newer.isPresent()) {
      return Optional.of(
          downgrade(
              wanted, "%s runs %s".formatted(newer.get().instance(), newer.get().kubernetes())));
    }
    if (applied.minor() > wanted.minor()) {
      // Taking back an upgrade that no control plane has got to is safe, and only the user knows.
      return Optional.of(downgrade(wanted, "The cluster was last given " + applied).asJudgement());
    }
    Version oldest =
        servers.stream().map(Running::kubernetes).min(Comparator.naturalOrder()).orElse(applied);
    if (wanted.minor() > oldest.minor() + 1) {
      return Optional.of(
          Finding.error(
              "version-skew",
              SUBJECT,
              "The control plane is at %s, and cannot skip a minor release to %s."
                  .formatted(oldest, wanted),
              "Apply 1.%s first, until every instance is replaced.".formatted(oldest.minor() + 1)));
    }
    return instances.stream()
        .filter(
            it ->
                wanted.minor() - it.kubernetes().minor() > (it.kubernetes().atLeast(1, 25) ? 3 : 2))
        .findFirst()
        .map(
            old ->
                Finding.error(
                    "version-skew",
                    SUBJECT,
                    "The kubelet of %s is %s, which is too old for an API server of %s."
                        .formatted(old.instance(), old.kubernetes(), wanted),
                    "Apply %s again first, until every worker is replaced.".formatted(applied)));
  }

  private static Finding downgrade(Version wanted, String state) {
    return Finding.error(
        "version-downgrade",
        SUBJECT,
        "%s, and Kubernetes cannot go back a minor release to %s.".formatted(state, wanted),
        "Put the newer version back, or build a new cluster.");
  }
}
