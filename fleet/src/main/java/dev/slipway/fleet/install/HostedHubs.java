package dev.slipway.fleet.install;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Recognises a cluster that runs a hub as pods, whose kubeconfig is easily taken for the hub's. */
public final class HostedHubs {
  public static final String USUAL_NAMESPACE = "slipway-hub";

  /** The ConfigMap that describes a hub, in the hub's namespace on its host. */
  public static final String RECORD = "slipway-hub";

  /** On all that a host holds for a hub. */
  public static final Map.Entry<String, String> MARK =
      Map.entry("app.kubernetes.io/part-of", "slipway-hub");

  public static final String SELECTOR = MARK.getKey() + "=" + MARK.getValue();

  private HostedHubs() {}

  /** The namespaces with a hub in them, as far as this user may see. */
  public static List<String> namespacesOn(KubeClient host) {
    for (Query scope : List.of(Query.ALL, Query.in(USUAL_NAMESPACE))) {
      try {
        return host
            .list(Resource.CONFIG_MAPS, scope.labelled(SELECTOR).where("metadata.name=" + RECORD))
            .stream()
            .map(KubeObject::namespace)
            .toList();
      } catch (ApiException e) {
        if (e.status() != 403) {
          throw e;
        }
      }
    }
    return List.of();
  }

  /** For a server that is no hub: what to say instead of that alone, if it hosts one. */
  public static Optional<Finding> mistakenFor(KubeClient server) {
    List<String> namespaces = namespacesOn(server);
    return namespaces.stream()
        .findFirst()
        .map(
            first ->
                Finding.error(
                    "not-a-hub",
                    server.endpoint().url(),
                    "This kubeconfig is of the cluster that hosts a hub, in the namespace %s. The hub is an API server of its own, with another kubeconfig."
                        .formatted(Prose.list(namespaces)),
                    "Get the hub's with `slipway fleet kubeconfig --kubeconfig THIS-FILE%s > hub.yaml`, and name that one."
                        .formatted(first.equals(USUAL_NAMESPACE) ? "" : " --namespace " + first)));
  }
}
