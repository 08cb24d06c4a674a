package dev.slipway.kube.object;

import dev.slipway.core.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** A kind and where an API server serves it. */
public record Resource(Kind kind, String plural, boolean namespaced) {
  public static final Resource NAMESPACES = clusterScoped("v1", "Namespace", "namespaces");
  public static final Resource NODES = clusterScoped("v1", "Node", "nodes");
  public static final Resource PODS = namespaced("v1", "Pod", "pods");
  public static final Resource SECRETS = namespaced("v1", "Secret", "secrets");
  public static final Resource CONFIG_MAPS = namespaced("v1", "ConfigMap", "configmaps");
  public static final Resource SERVICES = namespaced("v1", "Service", "services");
  public static final Resource SERVICE_ACCOUNTS =
      namespaced("v1", "ServiceAccount", "serviceaccounts");
  public static final Resource EVENTS = namespaced("v1", "Event", "events");
  public static final Resource DEPLOYMENTS = namespaced("apps/v1", "Deployment", "deployments");
  public static final Resource DAEMON_SETS = namespaced("apps/v1", "DaemonSet", "daemonsets");
  public static final Resource CRDS =
      clusterScoped(
          "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions");

  public static Resource namespaced(String apiVersion, String kind, String plural) {
    return new Resource(new Kind(apiVersion, kind), plural, true);
  }

  public static Resource clusterScoped(String apiVersion, String kind, String plural) {
    return new Resource(new Kind(apiVersion, kind), plural, false);
  }

  /** A new object of this kind that holds nothing but its name. */
  public ObjectNode blank(Key key) {
    ObjectNode object = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    ObjectNode metadata = object.putObject("metadata").put("name", key.name());
    if (namespaced) {
      metadata.put("namespace", key.namespace());
    }
    return object;
  }
}
