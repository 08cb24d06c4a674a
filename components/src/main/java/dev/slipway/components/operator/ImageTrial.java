package dev.slipway.components.operator;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Proves that a node can pull and start an image, with a pod that is gone afterwards. */
record ImageTrial(KubeClient client, String image) implements Diagnoser {
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  Step step() {
    return Step.of(
        "operator/trial", Manifests.OWNER, "Prove that a node can run " + image, this::run);
  }

  private void run(StepContext step) throws InterruptedException {
    client.delete(Resource.PODS, Manifests.TRIAL);
    step.await(
        new Wait(
            "an earlier trial to go",
            DEADLINE,
            () -> new Wait.Sighting(pod().isEmpty(), "its pod is still there")));
    KubeObject pod = client.create(Resource.PODS, Manifests.trial(image));
    try {
      step.await(new Wait("a pod to run " + image, DEADLINE, this::look));
    } finally {
      client.delete(Resource.PODS, pod);
    }
  }

  private Optional<KubeObject> pod() {
    return client.get(Resource.PODS, Manifests.TRIAL);
  }

  private Wait.Sighting look() throws InterruptedException {
    String phase = pod().map(it -> Json.text(it.status().path("phase"))).orElse("gone");
    if (phase.equals("Failed") || phase.equals("gone")) {
      List<Finding> findings = new ArrayList<>(diagnosis().findings());
      findings.add(
          Finding.error(
              "image-unfit",
              image,
              "The image " + image + " did not answer --version, as Slipway's does.",
              "Name an image that `slipway image push` has made for the nodes' architecture."));
      throw new Failure(findings);
    }
    return new Wait.Sighting(phase.equals("Succeeded"), "it is " + phase);
  }

  @Override
  public List<Cause> diagnose(Step waiting) throws InterruptedException {
    return waiting.id().equals(step().id())
        ? diagnosis().verdicts().stream().map(this::causeOf).toList()
        : List.of();
  }

  /** The doctor would send the user to the manifest of a pod that is not theirs. */
  private Cause causeOf(Diagnosis.Verdict verdict) {
    Finding found = verdict.finding();
    if (!Set.of("image-not-found", "image-name-invalid").contains(found.code())) {
      return verdict.inWait();
    }
    Finding reworded =
        Finding.error(
                found.code(),
                image,
                found.message(),
                "Publish it with `slipway image push`, or correct --image.")
            .withEvidence(found.evidence());
    return new Diagnosis.Verdict(reworded, verdict.lasting(), verdict.involved()).inWait();
  }

  private Diagnosis diagnosis() throws InterruptedException {
    Ref trial = Ref.of(new KubeObject(Resource.PODS.blank(Manifests.TRIAL)));
    return Doctor.general()
        .diagnose(new Collector(client).glance(Set.of(Manifests.TRIAL.namespace()), List.of()))
        .about(trial::equals);
  }
}
