package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Says why a provisioner has made no volume for a claim. */
final class Provisioning {
  /** A provisioner that runs has taken a claim up by then. */
  private static final Duration FIRST_ANSWER = Duration.ofSeconds(10);

  private Provisioning() {}

  static Optional<Cause> examine(
      Cluster cluster, Claim claim, KubeObject storageClass, Notes notes) {
    // For a plugin that has left Kubernetes, the claim names the CSI driver that took its place.
    String asked = claim.object().annotation("volume.kubernetes.io/storage-provisioner");
    String driver = asked.isEmpty() ? Json.text(storageClass.json().path("provisioner")) : asked;
    Drivers drivers = Drivers.of(cluster);
    drivers.pods(driver).forEach(pod -> notes.link(claim.ref(), pod.ref()));
    Optional<Cause> unusable = missingSource(cluster, claim);
    List<Event> events = cluster.events(claim.ref());
    Optional<Event> failure =
        events.stream()
            .filter(
                it ->
                    it.reason().equals("ProvisioningFailed")
                        && !it.message().contains("storageclass.storage.k8s.io"))
            .findFirst();
    if (unusable.isPresent() || failure.isPresent()) {
      return unusable.or(
          () ->
              failure.map(
                  it ->
                      Cause.of(
                              "provisioning-failed",
                              claim.ref(),
                              "Provisioner %s of StorageClass %s fails to make a volume for %s: %s."
                                  .formatted(
                                      driver,
                                      storageClass.name(),
                                      claim.ref(),
                                      Prose.quote(it.message())),
                              "Correct what it objects to, in the claim or in the parameters of `kubectl get %s -o yaml`."
                                  .formatted(Ref.of(storageClass).arguments()))
                          .lastResort()
                          .passing()));
    }
    return unanswered(cluster, claim, storageClass, driver);
  }

  private static Optional<Cause> unanswered(
      Cluster cluster, Claim claim, KubeObject storageClass, String driver) {
    Drivers drivers = Drivers.of(cluster);
    List<Event> events = cluster.events(claim.ref());
    Duration age = cluster.since(Times.created(claim.object()));
    if (age.compareTo(FIRST_ANSWER) < 0
        || events.stream().anyMatch(it -> it.reason().equals("Provisioning"))) {
      return Optional.empty();
    }
    String opening =
        "StorageClass %s names provisioner %s, which ".formatted(storageClass.name(), driver);
    if (drivers.registered().contains(driver)
        || !drivers.pods(driver).isEmpty()
        || !cluster.knows(Kinds.CSI_DRIVER, "")
        || !cluster.knows(Kinds.POD, "")) {
      return Optional.of(
              Cause.of(
                      "provisioner-silent",
                      Ref.of(storageClass),
                      opening
                          + "has not taken up %s in %s: its controller is not running, or cannot work."
                              .formatted(claim.ref(), Prose.span(age)),
                      "Check the replicas and the log of the controller of %s.".formatted(driver))
                  .lastResort()
                  .passing())
          .filter(_ -> age.compareTo(Symptom.PATIENCE) >= 0);
    }
    return Optional.of(
        Cause.of(
            "provisioner-missing",
            Ref.of(storageClass),
            opening
                + "is not installed: no CSIDriver, node or pod knows that name, and nothing has taken up %s, so it never binds.%s"
                    .formatted(
                        claim.ref(),
                        drivers.registered().isEmpty()
                            ? ""
                            : " The installed drivers are %s."
                                .formatted(Prose.list(drivers.registered()))),
            "Install the provisioner %s, or create the claim again with a StorageClass whose provisioner runs."
                .formatted(driver)));
  }

  private static Optional<Cause> missingSource(Cluster cluster, Claim claim) {
    JsonNode source = claim.object().spec().path("dataSource");
    Ref original = Ref.of(Kinds.CLAIM, claim.ref().namespace(), Json.text(source.path("name")));
    return Json.text(source.path("kind")).equals(original.kind()) && cluster.lacks(original)
        ? Optional.of(
            Cause.of(
                "claim-missing",
                original,
                "%s is to be cloned from %s (dataSource), which does not exist."
                    .formatted(claim.ref(), original),
                "Create the claim again with another dataSource, or with none."))
        : Optional.empty();
  }
}
