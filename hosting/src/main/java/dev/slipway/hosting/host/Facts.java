package dev.slipway.hosting.host;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a host has, as far as it bears on a hub.
 *
 * @param data the claims and volumes that carry the hub's mark
 * @param balancesLoad whether a Service of type LoadBalancer would get an address
 */
public record Facts(
    Optional<KubeObject> namespace,
    List<KubeObject> data,
    Optional<HubRecord> hub,
    Optional<HubKeys> keys,
    List<KubeObject> nodes,
    List<KubeObject> storageClasses,
    boolean balancesLoad) {
  private static final Resource STORAGE_CLASSES =
      Resource.clusterScoped("storage.k8s.io/v1", "StorageClass", "storageclasses");
  private static final Pattern CLOUDS =
      Pattern.compile("(aws|gce|azure|digitalocean|oci|linode)://.*");

  /**
   * The keys are written first and read last, so a run that is under way never seems to lack them.
   */
  public static Facts of(Host host) {
    KubeClient client = host.client();
    List<KubeObject> data =
        Stream.concat(host.owned(Names.CLAIMS).stream(), volumesOf(host).stream()).toList();
    Optional<HubRecord> hub = host.stored();
    List<KubeObject> nodes = client.list(Resource.NODES, Query.ALL);
    boolean balancesLoad =
        nodes.stream()
                .anyMatch(
                    node -> CLOUDS.matcher(Json.text(node.spec().path("providerID"))).matches())
            || client.list(Resource.SERVICES, Query.ALL).stream()
                .anyMatch(service -> !service.status().at("/loadBalancer/ingress").isEmpty());
    return new Facts(
        client.get(Resource.NAMESPACES, Key.of(host.namespace())),
        data,
        hub,
        host.storedKeys(),
        nodes,
        client.list(STORAGE_CLASSES, Query.ALL),
        balancesLoad);
  }

  /** The volumes that are folders on nodes. They outlast the namespace. */
  public static List<KubeObject> volumesOf(Host host) {
    return host.client().list(Names.VOLUMES, Query.ALL.labelled(HostedHubs.SELECTOR)).stream()
        .filter(
            volume ->
                volume.spec().has("hostPath")
                    && Json.text(volume.spec().at("/claimRef/namespace")).equals(host.namespace()))
        .toList();
  }
}
