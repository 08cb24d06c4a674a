package dev.slipway.components.engine;

import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What was seen of a cluster, for one stack.
 *
 * @param drafts in the stack's order; none for a component with a unit that cannot be rendered
 * @param releases the stack's own, and those of others that have the name of one of its units
 * @param live of all that the drafts and releases name, what exists
 * @param leftovers the claims and CRDs that the stack has kept outside its releases
 * @param kubeSphere whether KubeSphere itself runs there
 * @param troubles by component, why it has no drafts
 */
record Facts(
    Stack stack,
    Served served,
    List<Draft> drafts,
    Map<Key, Installed> releases,
    Map<Ref, KubeObject> live,
    List<KubeObject> leftovers,
    boolean kubeSphere,
    Map<String, List<Finding>> troubles) {

  Optional<Installed> installed(Draft draft) {
    return Optional.ofNullable(releases.get(draft.release()));
  }

  List<Installed> own() {
    return releases.values().stream()
        .filter(release -> release.stack().equals(stack.owner()))
        .toList();
  }

  /** Whether Helm has to run for it. */
  boolean isDue(Draft draft) {
    return installed(draft).filter(release -> release.isCurrent(draft)).isEmpty();
  }
}
