package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Version;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The releases of Kubernetes, etcd and containerd, and whether they suit each other. */
final class VersionRules {
  private static final String KUBERNETES = "kubernetes.version";
  private static final String CONTAINERD = "kubernetes.containerdVersion";
  private static final String ETCD = "etcd.version";
  private static final int OLDEST = 24;

  /** The last day of patches, for each minor release from the oldest on. */
  private static final List<LocalDate> END_OF_LIFE =
      Stream.of(
              "2023-07-28",
              "2023-10-28",
              "2024-02-28",
              "2024-07-16",
              "2024-10-22",
              "2025-02-28",
              "2025-07-15",
              "2025-11-11",
              "2026-02-28",
              "2026-06-28",
              "2026-10-27",
              "2027-02-28",
              "2027-06-28")
          .map(LocalDate::parse)
          .toList();

  private final Review review;
  private final LocalDate today;
  private final Version kubernetes;

  VersionRules(Review review, LocalDate today) {
    this.review = review;
    this.today = today;
    kubernetes = review.spec().kubernetes().version();
  }

  /** Whether Slipway builds it. Of any other release, nothing more is worth saying. */
  static boolean isSupported(Version kubernetes) {
    return kubernetes.major() == 1 && kubernetes.minor() >= OLDEST;
  }

  void check() {
    if (isSupported(kubernetes)) {
      age();
    } else {
      review.error(
          KUBERNETES,
          "kubernetes-unsupported",
          "Slipway builds Kubernetes 1.%d and later 1.x releases, not %s."
              .formatted(OLDEST, kubernetes),
          "Set kubernetes.version to a current release.");
    }
    Optional.ofNullable(review.spec().etcd().version()).ifPresent(this::etcd);
    Optional.ofNullable(review.spec().kubernetes().containerdVersion()).ifPresent(this::containerd);
  }

  private void age() {
    int index = kubernetes.minor() - OLDEST;
    if (index >= END_OF_LIFE.size()) {
      review.warning(
          KUBERNETES,
          "kubernetes-newer",
          "Kubernetes 1.%d is newer than any release that this Slipway knows of."
              .formatted(kubernetes.minor()),
          "Check the number. If it is right, go on: only the checks of gates and flags are weaker.");
    } else if (today.isAfter(END_OF_LIFE.get(index))) {
      review.warning(
          KUBERNETES,
          "kubernetes-end-of-life",
          "Kubernetes 1.%d is past its end of life: it has had no security fixes since %s."
              .formatted(kubernetes.minor(), END_OF_LIFE.get(index)),
          "Use 1.%d or later."
              .formatted(OLDEST + END_OF_LIFE.stream().filter(today::isAfter).count()));
    }
  }

  private void etcd(Version etcd) {
    String fix =
        "Use 3.5.6 or later, or leave the version out to get the one that suits Kubernetes.";
    if (etcd.major() != 3 || etcd.minor() < 4) {
      review.error(
          ETCD,
          "etcd-unsupported",
          "Slipway runs etcd 3.4 and later 3.x releases, not " + etcd + ".",
          fix);
    } else if (etcd.minor() == 5 && etcd.patch() < 3) {
      review.judgement(
          ETCD,
          "etcd-unsafe",
          "etcd " + etcd + " can lose writes when it crashes under load.",
          fix);
    } else if (etcd.minor() == 4 && kubernetes.atLeast(1, 31)) {
      review.warning(
          ETCD,
          "etcd-old",
          "etcd %s is older than the releases that Kubernetes %s is tested with."
              .formatted(etcd, kubernetes),
          fix);
    }
  }

  private void containerd(Version containerd) {
    String fix = "Use a later release, or leave the version out to get one that suits Kubernetes.";
    if (!containerd.atLeast(1, 6)) {
      review.error(
          CONTAINERD,
          "containerd-unsupported",
          "containerd "
              + containerd
              + " lacks version 1 of the runtime interface, which came in 1.6.",
          fix);
    } else if (containerd.major() == 1 && kubernetes.atLeast(1, 36)) {
      review.warning(
          CONTAINERD,
          "containerd-old",
          "Kubernetes %s is meant for containerd 2, not %s.".formatted(kubernetes, containerd),
          fix);
    }
  }
}
