package dev.slipway.fleet.dispatch;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.kinds.Interpreter;
import dev.slipway.fleet.ownership.Fields;
import dev.slipway.fleet.ownership.Owner;
import dev.slipway.fleet.ownership.Owners;
import dev.slipway.fleet.render.Manifests;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lays a manifest over an object that a member has already.
 *
 * <p>Server-side apply removes a field only when its last owner lets go, and an apply that changes
 * no value only adds an owner. So the hub first becomes the only owner of what its manifest names.
 * That is a write of {@code managedFields} alone, which no controller acts on, and it may be
 * repeated.
 */
public record Takeover(KubeClient member, Resource resource, Interpreter rules) {
  private static final int ATTEMPTS = 5;

  private static final Resource AUTOSCALERS =
      Resource.namespaced("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers");

  /** An object as it is, and as it would be. */
  public record Foresight(KubeObject before, KubeObject after) {}

  /**
   * What taking the object over would make of it, by dry runs. Empty if there is no such object.
   */
  public Optional<Foresight> foresee(ObjectNode rendered) {
    for (int attempt = 1; ; attempt++) {
      try {
        return member
            .get(resource, new KubeObject(rendered).key())
            .map(live -> new Foresight(live, outcome(rendered, live)));
      } catch (ApiException e) {
        // The member's controllers write its status meanwhile.
        if (!e.conflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** The manifest to apply: with what the kind retains, and without an autoscaler's replicas. */
  ObjectNode fit(ObjectNode rendered, Copy copy) {
    ObjectNode manifest = rendered.deepCopy();
    rules.retain(manifest, copy.object());
    if (copy.scaledByOthers()
        && isAutoscaled(copy.object())
        && manifest.path("spec") instanceof ObjectNode spec) {
      spec.remove("replicas");
    }
    return manifest;
  }

  /**
   * Moves the ownership, ahead of the manifest's apply, and returns the object as it then is. Only
   * the server knows a kind's lists.
   */
  Optional<KubeObject> prepare(ObjectNode manifest, Fence fence) {
    return member
        .get(resource, new KubeObject(manifest).key())
        .map(
            live -> {
              fence.beforeChanging(live);
              Owners trial = Owners.of(member.tryApply(resource, manifest));
              Owners after = trial.afterTakeover(formerlySent(live));
              return after.equals(trial)
                  ? live
                  : member.merge(resource, live.key(), after.patchFor(live));
            });
  }

  private KubeObject outcome(ObjectNode rendered, KubeObject live) {
    KubeObject trial =
        member.tryApply(resource, fit(rendered, Copy.of(new KubeObject(live.copy()))));
    Owners owners = Owners.of(trial);
    Fields dropped =
        formerlySent(live)
            .minus(owners.ownedBy(owner -> owner.isHub() || !owner.subresource().isEmpty()));
    if (dropped.isEmpty()) {
      return trial;
    }
    // The server fills in again those that are defaults.
    ObjectNode pruned = trial.copy();
    dropped.removeFrom(pruned);
    Call update = Call.of("PUT", Paths.object(resource, live.key()) + "?dryRun=All").json(pruned);
    return new KubeObject((ObjectNode) member.call(update));
  }

  /**
   * What Karmada or the hub last sent, and so what goes if the manifest lacks it. What the hub
   * never sends, such as a Job's selector, is the member's whoever wrote it.
   */
  private Fields formerlySent(KubeObject live) {
    ObjectNode sendable = live.copy();
    rules.strip(sendable);
    Owners owners = Owners.of(live);
    Fields karmadas = owners.ownedBy(Owner::isKarmada);
    // Once the hub has written over Karmada's marks, nobody expects its leftovers to go any more.
    boolean lastWriter =
        live.annotation(Manifests.DIGEST).isEmpty()
            || karmadas.in("metadata").in("annotations").has(Marks.TEMPLATE_UID);
    return (lastWriter ? karmadas.within(sendable) : Fields.NONE)
        .plus(owners.ownedBy(Owner::isHub));
  }

  private boolean isAutoscaled(KubeObject copy) {
    return resource.namespaced()
        && member.list(AUTOSCALERS, Query.in(copy.namespace())).stream()
            .map(autoscaler -> autoscaler.spec().path("scaleTargetRef"))
            .anyMatch(
                target ->
                    Json.text(target.path("kind")).equals(resource.kind().name())
                        && Json.text(target.path("name")).equals(copy.name()));
  }
}
