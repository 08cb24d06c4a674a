package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Jobs, whose replicas are the pods that run at once. */
final class Jobs implements Interpreter {
  private static final String PARALLELISM = "parallelism";
  private static final String COMPLETIONS = "completions";

  @Override
  public Optional<String> podSpecPath() {
    return Optional.of("/spec/template/spec");
  }

  @Override
  public OptionalInt replicas(KubeObject template) {
    int parallelism = Shares.orOne(template.spec().path(PARALLELISM));
    JsonNode completions = template.spec().path(COMPLETIONS);
    return OptionalInt.of(
        completions.isNumber() ? Math.min(parallelism, Shares.orOne(completions)) : parallelism);
  }

  @Override
  public String scaleField() {
    return PARALLELISM;
  }

  @Override
  public void strip(ObjectNode manifest) {
    JsonNode spec = manifest.path("spec");
    // A copy that its member cleaned up would be made again, and run again.
    Trees.remove(spec, "ttlSecondsAfterFinished");
    if (Json.isTrue(spec.path("manualSelector"))) {
      return;
    }
    Trees.remove(spec, "selector");
    // A Job without labels of its own is given those of its pods.
    for (JsonNode metadata : List.of(manifest.path("metadata"), spec.at("/template/metadata"))) {
      Trees.removeEntries(
          metadata,
          "labels",
          "controller-uid",
          "job-name",
          "batch.kubernetes.io/controller-uid",
          "batch.kubernetes.io/job-name");
    }
  }

  @Override
  public void assign(ObjectNode manifest, String cluster, List<Target> targets) {
    ObjectNode spec = manifest.withObjectProperty("spec");
    spec.put(PARALLELISM, Shares.of(cluster, targets));
    if (spec.path(COMPLETIONS).isNumber()) {
      spec.put(
          COMPLETIONS, Shares.proportional(Shares.orOne(spec.path(COMPLETIONS)), cluster, targets));
    }
  }

  @Override
  public boolean hasFixedShares(KubeObject template) {
    return template.spec().path(COMPLETIONS).isNumber();
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    Shares.retainIfAsked(manifest, observed, PARALLELISM);
    JsonNode spec = manifest.path("spec");
    // Only an Indexed Job may change its completions, and only together with its parallelism.
    boolean elastic =
        Json.text(spec.path("completionMode")).equals("Indexed")
            && Json.number(spec.path(COMPLETIONS)) == Json.number(spec.path(PARALLELISM));
    if (!elastic) {
      Trees.copy(observed.spec(), spec, COMPLETIONS);
    }
  }

  @Override
  public boolean finished(KubeObject template) {
    return JobStatus.hasEnded(template.status());
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return JobStatus.reflect(observed.status());
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    return JobStatus.aggregate(Reports.of(template, members));
  }
}
