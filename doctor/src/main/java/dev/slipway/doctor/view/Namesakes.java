package dev.slipway.doctor.view;

import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;

/**
 * What may have been meant by a name that nothing has.
 *
 * @param beside the names of that kind in the same namespace
 * @param elsewhere the objects of that name in other namespaces
 */
public record Namesakes(Optional<String> nearest, List<String> beside, List<Ref> elsewhere) {
  public static Namesakes of(Cluster cluster, Resource kind, Ref missing) {
    List<String> beside =
        cluster.in(kind, missing.namespace()).stream().map(KubeObject::name).toList();
    return new Namesakes(
        Spelling.nearest(missing.name(), beside),
        beside,
        cluster.all(kind).stream()
            .filter(it -> it.name().equals(missing.name()))
            .map(Ref::of)
            .toList());
  }

  public String sentence() {
    if (nearest.isPresent()) {
      return "The nearest name is " + nearest.get() + ".";
    }
    if (!elsewhere.isEmpty()) {
      return "That name exists only in another namespace: " + Prose.list(elsewhere) + ".";
    }
    return beside.isEmpty()
        ? "There is no other either."
        : "There is only " + Prose.list(beside) + ".";
  }
}
