package dev.slipway.components.verify;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.Proof;
import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.StepResult;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/** Fetches and renders each proof's chart, judges the result, and offers it to an API server. */
public final class Verification {
  /** How a pin has fared, from best to worst. */
  public enum Result {
    PASSED,
    /** Nothing failed, but the server lacks some of its kinds. */
    PARTLY_TRIED,
    UNAVAILABLE,
    FAILED
  }

  /** One release at one pin, over all of its proofs. */
  public record Pin(String entry, String release, String chart, String kubernetes) {}

  /** With the pins in the catalogue's order. */
  public record Summary(Map<Pin, Result> pins, List<Finding> findings) {}

  private static final String UNAVAILABLE = "chart-unavailable";

  private final Workshop workshop;
  private final Trial trial;
  private final Version server;
  private final boolean disposable;
  private final Map<Proof, Finding> partly = new ConcurrentHashMap<>();

  /**
   * Uses the server that the client leads to.
   *
   * @param disposable whether CRDs and namespaces may be made there; if not, nothing is changed
   */
  public Verification(Workshop workshop, KubeClient client, boolean disposable) {
    this.workshop = workshop;
    this.disposable = disposable;
    trial = new Trial(client, disposable);
    server = new Engine(client, workshop).target().kubernetes();
  }

  /** The version of Kubernetes that judges the objects. */
  public Version server() {
    return server;
  }

  public Summary run(List<Proof> proofs, Progress progress) throws InterruptedException {
    Map<String, Proof> byId = new LinkedHashMap<>();
    proofs.forEach(proof -> byId.put("proof/" + byId.size(), proof));
    List<Step> steps = new ArrayList<>();
    byId.forEach(
        (id, proof) ->
            steps.add(
                new Step(
                    id,
                    proof.entry(),
                    "Verify %s for %s".formatted(pinOf(proof).chart(), proof.kubernetes()),
                    List.of(),
                    step -> verify(proof, step))));
    Map<String, StepResult> results = new HashMap<>();
    Plan.of(steps)
        .run(progress, Diagnoser.NONE)
        .results()
        .forEach(result -> results.put(result.step().id(), result));
    Map<Pin, Result> pins = new LinkedHashMap<>();
    List<Finding> findings = new ArrayList<>();
    byId.forEach(
        (id, proof) -> {
          StepResult result = requireNonNull(results.get(id));
          findings.addAll(result.findings());
          Optional.ofNullable(partly.get(proof)).ifPresent(findings::add);
          pins.merge(
              pinOf(proof),
              resultOf(proof, result),
              BinaryOperator.maxBy(Comparator.naturalOrder()));
        });
    return new Summary(pins, findings.stream().distinct().toList());
  }

  private Result resultOf(Proof proof, StepResult result) {
    if (result.state() == StepResult.State.DONE) {
      return partly.containsKey(proof) ? Result.PARTLY_TRIED : Result.PASSED;
    }
    return result.findings().stream().anyMatch(finding -> finding.code().equals(UNAVAILABLE))
        ? Result.UNAVAILABLE
        : Result.FAILED;
  }

  private static Pin pinOf(Proof proof) {
    Unit unit = proof.unit();
    return new Pin(
        proof.entry(),
        unit.release().name(),
        ChartStore.describe(unit.source()),
        proof.kubernetes().toString());
  }

  private void verify(Proof proof, StepContext step) throws InterruptedException {
    Version nearest =
        new Version(
            1,
            Math.clamp(server.minor(), proof.kubernetes().first(), proof.kubernetes().last()),
            0);
    List<KubeObject> objects = render(proof.unit(), nearest);
    List<Finding> findings =
        new ArrayList<>(proof.judge(objects.stream().map(KubeObject::json).toList()));
    List<KubeObject> companions = companions(proof, objects, nearest);
    Trial.Answer answer =
        trial.offer(objects, proof.unit().release().namespace(), companions, step);
    String subject =
        "%s, release %s, Kubernetes %s"
            .formatted(proof.entry(), proof.unit().release(), proof.kubernetes());
    if (!answer.refusals().isEmpty()) {
      findings.add(
          Finding.error(
                  "objects-refused",
                  subject,
                  "Kubernetes %s refuses %s."
                      .formatted(server, Prose.count(answer.refusals().size(), "object")),
                  "Mend the entry's values, or pin another version of the chart.")
              .withEvidence(answer.refusals())
              .at(proof.position()));
    }
    if (!answer.unserved().isEmpty()) {
      String message =
          "Kubernetes %s does not serve %s.".formatted(server, Prose.list(answer.unserved()));
      if (disposable && nearest.minor() == server.minor()) {
        findings.add(
            Finding.error(
                    "api-not-served",
                    subject,
                    message,
                    "Have the entry need the one that brings the CRD, or pin another version.")
                .at(proof.position()));
      } else {
        partly.put(
            proof,
            Finding.warning(
                "objects-not-tried",
                subject,
                message + " Those objects were not tried.",
                disposable
                    ? "Verify with a server of the pin's own range."
                    : "Leave out --kubeconfig: on a server of its own, the CRDs are made first."));
      }
    }
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
  }

  /** The objects, and those of as many earlier releases as it takes to define their kinds. */
  private List<KubeObject> companions(Proof proof, List<KubeObject> objects, Version kubernetes)
      throws InterruptedException {
    List<KubeObject> companions = new ArrayList<>(objects);
    List<Finding> troubles = new ArrayList<>();
    for (Unit earlier : proof.earlier().reversed()) {
      if (!disposable || trial.covers(objects, companions)) {
        break;
      }
      try {
        companions.addAll(render(earlier, kubernetes));
      } catch (Failure e) {
        troubles.addAll(e.findings());
      }
    }
    if (!troubles.isEmpty() && !trial.covers(objects, companions)) {
      throw new Failure(troubles);
    }
    return companions;
  }

  private List<KubeObject> render(Unit unit, Version kubernetes) throws InterruptedException {
    try {
      workshop.fetch(unit.source());
    } catch (Failure e) {
      String chart = ChartStore.describe(unit.source());
      throw new Failure(
          Finding.error(
              UNAVAILABLE,
              chart,
              "The chart " + chart + " could not be had. " + e.getMessage(),
              e.findings().getFirst().fix()),
          e);
    }
    return workshop.render(unit, kubernetes).all();
  }
}
