package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Claims;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Links pods that have not started to their claims, and names the claims that are not there. */
final class MissingClaims implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, Cause> missing = new HashMap<>();
    for (Pod pod : cluster.pods().ailing()) {
      for (Ref claim : pod.phase().equals("Pending") ? Claims.of(pod.object()) : List.<Ref>of()) {
        notes.link(pod.ref(), claim);
        if (cluster.lacks(claim)) {
          notes.cause(
              missing
                  .computeIfAbsent(claim, _ -> missing(cluster, pod, claim))
                  .explains(pod.ref()));
        }
      }
    }
  }

  private static Cause missing(Cluster cluster, Pod pod, Ref claim) {
    Ref owner = cluster.topOwner(pod.object());
    List<String> here =
        cluster.in(Kinds.CLAIM, claim.namespace()).stream().map(KubeObject::name).toList();
    List<String> elsewhere =
        cluster.all(Kinds.CLAIM).stream()
            .filter(it -> it.name().equals(claim.name()))
            .map(KubeObject::namespace)
            .toList();
    Cause cause =
        Cause.of(
            "claim-missing",
            claim,
            "%s mounts PersistentVolumeClaim %s (claimName), which does not exist in namespace %s, so its pod cannot start. %s%s"
                .formatted(
                    owner,
                    claim.name(),
                    claim.namespace(),
                    here.isEmpty()
                        ? "That namespace has no claims."
                        : "The claims there are %s.".formatted(Prose.list(here)),
                    elsewhere.isEmpty()
                        ? ""
                        : " A claim of that name is in namespace %s, but a pod can use only its own namespace's."
                            .formatted(Prose.list(elsewhere))),
            "Create the claim, or set claimName in %s to %s."
                .formatted(owner, Spelling.nearest(claim.name(), here).orElse("one that exists")));
    boolean madeForIt =
        Json.items(pod.spec().path("volumes"))
            .noneMatch(
                it -> Json.text(it.at("/persistentVolumeClaim/claimName")).equals(claim.name()));
    return madeForIt
        ? Cause.of(
                "claim-missing",
                claim,
                "The claim %s for an ephemeral volume of %s has not been created."
                    .formatted(claim.name(), owner),
                "See why in the events of `kubectl describe %s`.".formatted(pod.ref().arguments()))
            .warning()
            .lastResort()
            .passing()
        : cause;
  }
}
