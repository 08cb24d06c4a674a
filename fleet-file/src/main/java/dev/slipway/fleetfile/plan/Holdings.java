package dev.slipway.fleetfile.plan;

import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a hub holds of a folder.
 *
 * @param wanted the folder's objects, in its order
 * @param marked all that the Fleet has applied there, whether or not the folder still has it
 * @param refusals of the folder's objects, by the hub's own dry runs
 */
public record Holdings(
    List<Wanted> wanted, List<Marked> marked, Set<String> namespaces, List<Finding> refusals) {
  /**
   * An object of the folder.
   *
   * @param served whether the hub serves its kind, or will
   * @param differences the paths that applying it would change in the stored one
   */
  public record Wanted(
      HubObject object, boolean served, Optional<KubeObject> stored, List<String> differences) {}

  /**
   * An object with the Fleet's mark.
   *
   * @param strangers what is not the Fleet's and would go with it, for a Namespace or a CRD
   */
  public record Marked(Resource resource, KubeObject object, List<String> strangers) {}

  /** Of a hub that is yet to be made. */
  public static Holdings ofNewHub(List<HubObject> objects) {
    return new Holdings(
        objects.stream()
            .map(it -> new Wanted(it, it.known(), Optional.empty(), List.of()))
            .toList(),
        List.of(),
        Set.of(
            "default",
            "kube-system",
            "kube-public",
            Marks.SYSTEM_NAMESPACE,
            Marks.CLUSTER_NAMESPACE),
        List.of());
  }
}
