package dev.slipway.fleet.doctor;

import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.way.Walk;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is known of a hub beyond the listings. It holds no secret.
 *
 * @param ours whether it is Slipway's
 * @param clusterApi why the API of Clusters fails; "" if it answers
 * @param clusters without their proxy settings; none if they could not be read
 * @param visits by cluster, for those that there was a reason to visit
 */
record HubFacts(
    boolean ours,
    String clusterApi,
    boolean clustersKnown,
    List<ObjectNode> clusters,
    Map<String, Visit> visits) {
  static final String EXHIBIT = "hub";

  /** What writes the status of Clusters and bindings. */
  static final Ref CONTROLLERS = new Ref("Hub", "", "controllers");

  static final Ref SCHEDULER = new Ref("Hub", "", "scheduler");

  /**
   * A call on a member, with the credentials that the hub keeps for it.
   *
   * @param lack what is wrong with those credentials, as a clause; else ""
   * @param walk null if there was none
   * @param inside the namespaces of its unhealthy copies, if they could be read
   */
  record Visit(String lack, @Nullable Walk walk, @Nullable Evidence inside) {
    static final Visit NONE = new Visit("", null, null);
  }

  static HubFacts of(dev.slipway.doctor.view.Cluster hub) {
    return hub.derived(HubFacts.class, it -> it.exhibit(EXHIBIT, HubFacts.class).orElseThrow());
  }

  static Ref member(String name) {
    return Ref.of(FleetResources.CLUSTERS, name);
  }

  static List<Binding> bindings(dev.slipway.doctor.view.Cluster hub) {
    return Stream.of(FleetResources.BINDINGS, FleetResources.CLUSTER_BINDINGS)
        .flatMap(kind -> hub.all(kind).stream())
        .filter(binding -> !binding.terminating())
        .map(Binding::of)
        .toList();
  }

  static Ref template(Binding binding) {
    BindingSpec.Reference it = binding.spec().resource();
    return new Ref(Ref.kindOf(new Kind(it.apiVersion(), it.kind())), it.namespace(), it.name());
  }

  List<Cluster> members() {
    return clusters.stream().map(KubeObject::new).map(Cluster::of).toList();
  }

  Visit visit(String member) {
    return visits.getOrDefault(member, Visit.NONE);
  }
}
