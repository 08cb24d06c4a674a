package dev.slipway.hosting.objects;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.ProxyVariables;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a host shall hold for its hub.
 *
 * @param files the texts of all its Secrets, by name
 */
public record Manifests(HubRecord hub, String namespace, Map<String, String> files) {
  /** On a pod: a digest of the files that it reads, so that it is replaced when those change. */
  public static final String FILES = "slipway.dev/files";

  /** The Services, each of which is there before a pod looks for it. */
  public List<Manifest> services() {
    return hub.settings().parts().stream()
        .filter(part -> part.port() != 0)
        .map(this::service)
        .toList();
  }

  public List<Manifest> of(Part part) {
    return List.of(workload(part), budget(part));
  }

  public Manifest workload(Part part) {
    return workload(part, pods().of(part));
  }

  public Manifest budget(Part part) {
    Map<String, ?> budget = Map.of("maxUnavailable", 1, "selector", selector(part));
    return Names.marked(Names.BUDGETS, part.key(namespace), Map.of("spec", budget));
  }

  /** For a restore: etcd with its data set aside, and its revision raised. */
  public Manifest emptiedEtcd() {
    return workload(Part.ETCD, pods().emptiedEtcd());
  }

  public List<String> filesOf(Part part) {
    return new Commands(hub, namespace)
        .filesOf(part).stream().map(file -> String.valueOf(file.getFileName())).toList();
  }

  public String digestOf(Part part) {
    List<String> variables = part == Part.CONTROLLERS ? ProxyVariables.NAMES : List.of();
    return Sha256.of(
            Stream.concat(filesOf(part).stream(), variables.stream())
                .map(name -> files.getOrDefault(name, ""))
                .collect(Collectors.joining()))
        .substring(0, 16);
  }

  /** A volume for each member of etcd that keeps its data in a folder of its node. */
  public List<Manifest> volumes() {
    Settings.Store store = hub.settings().store();
    String owner = namespace + "-" + hub.authority();
    return IntStream.range(0, store.nodes().size())
        .mapToObj(
            member -> {
              Map<String, ?> node =
                  Map.of(
                      "key",
                      "kubernetes.io/hostname",
                      "operator",
                      "In",
                      "values",
                      List.of(store.nodes().get(member)));
              return Names.marked(
                  Names.VOLUMES,
                  Key.of(owner + "-etcd-" + member),
                  Map.of(
                      "spec",
                      Map.of(
                          "capacity", Map.of("storage", store.size()),
                          "accessModes", List.of("ReadWriteOnce"),
                          "persistentVolumeReclaimPolicy", "Retain",
                          "claimRef",
                              Map.of(
                                  "namespace",
                                  namespace,
                                  "name",
                                  "data-" + Part.ETCD.key(namespace).name() + "-" + member),
                          "hostPath",
                              Map.of(
                                  "type",
                                  "DirectoryOrCreate",
                                  "path",
                                  store.folder() + "/" + owner + "/etcd-" + member),
                          "nodeAffinity",
                              Map.of(
                                  "required",
                                  Map.of(
                                      "nodeSelectorTerms",
                                      List.of(Map.of("matchExpressions", List.of(node))))))));
            })
        .toList();
  }

  /** A pod that empties a folder of a node. */
  public Manifest eraser(String node, String folder) {
    return Names.marked(
        Resource.PODS,
        new Key(namespace, "hub-erase-" + Sha256.of(node + folder).substring(0, 8)),
        Map.of("spec", pods().eraser(node, folder)));
  }

  /**
   * The daily run of {@code fleet renew}, which needs nothing of the hub and so outlives its
   * certificates.
   */
  public List<Manifest> renewal() {
    Key key = new Key(namespace, Names.RENEWAL);
    List<String> parts = Stream.of(Part.values()).map(part -> part.key(namespace).name()).toList();
    List<Map<String, ?>> rules =
        List.of(
            rule("", "configmaps", List.of(HostedHubs.RECORD), "get"),
            rule(
                "", "secrets", List.of(Names.AUTHORITIES, Names.EXTERNAL_ETCD, Names.PROXY), "get"),
            rule("", "secrets", List.of(Names.CERTIFICATES), "get", "patch"),
            rule("", "pods", List.of(), "list", "delete"),
            rule("apps", "deployments", parts, "get", "patch"),
            rule("apps", "statefulsets", parts, "get", "patch"),
            rule("coordination.k8s.io", "leases", List.of(Names.LOCK), "get", "update", "delete"),
            rule("coordination.k8s.io", "leases", List.of(), "create"));
    Map<String, ?> job =
        Map.of(
            "backoffLimit",
            3,
            "activeDeadlineSeconds",
            3600,
            "template",
            Map.of("metadata", Map.of("labels", Pods.labels("renewal")), "spec", pods().renewal()));
    return List.of(
        Names.marked(Resource.SERVICE_ACCOUNTS, key, Map.of()),
        Names.marked(Names.ROLES, key, Map.of("rules", rules)),
        Names.marked(
            Names.ROLE_BINDINGS,
            key,
            Map.of(
                "roleRef",
                    Map.of(
                        "apiGroup", Names.ROLES.kind().group(), "kind", "Role", "name", key.name()),
                "subjects",
                    List.of(
                        Map.of(
                            "kind",
                            "ServiceAccount",
                            "name",
                            key.name(),
                            "namespace",
                            namespace)))),
        Names.marked(
            Names.CRON_JOBS,
            key,
            Map.of(
                "spec",
                Map.of(
                    "schedule",
                    "17 3 * * *",
                    "concurrencyPolicy",
                    "Forbid",
                    "successfulJobsHistoryLimit",
                    1,
                    "jobTemplate",
                    Map.of("spec", job)))));
  }

  private Manifest service(Part part) {
    ObjectNode spec = Json.object().set("selector", Json.tree(Pods.labels(part.label())));
    ObjectNode port =
        spec.putArray("ports").addObject().put("name", "https").put("port", part.port());
    Settings.Exposure exposure = hub.settings().exposure();
    if (part == Part.ETCD) {
      // Members must find each other before any of them is ready.
      spec.put("clusterIP", "None").put("publishNotReadyAddresses", true);
    } else if (part == Part.APISERVER && exposure.route() != Settings.Route.TUNNEL) {
      spec.put("type", exposure.route() == Settings.Route.NODE_PORT ? "NodePort" : "LoadBalancer");
      if (exposure.nodePort() != 0) {
        port.put("nodePort", exposure.nodePort());
      }
    }
    Manifest service = Names.marked(Resource.SERVICES, part.key(namespace), Map.of("spec", spec));
    if (part == Part.APISERVER) {
      exposure
          .annotations()
          .forEach(
              (key, value) -> service.object().withObject("/metadata/annotations").put(key, value));
    }
    return service;
  }

  private Manifest workload(Part part, ObjectNode pod) {
    ObjectNode spec =
        Json.objectOf(
            Map.of(
                "selector",
                selector(part),
                "revisionHistoryLimit",
                2,
                "template",
                Map.of(
                    "metadata",
                    Map.of(
                        "labels",
                        Pods.labels(part.label()),
                        "annotations",
                        Map.of(FILES, digestOf(part))),
                    "spec",
                    pod)));
    Settings.Store store = hub.settings().store();
    Map<String, ?> own =
        switch (part) {
          case ETCD ->
              Map.of(
                  "replicas",
                  store.members(),
                  "serviceName",
                  part.key(namespace).name(),
                  "podManagementPolicy",
                  "Parallel",
                  "volumeClaimTemplates",
                  List.of(
                      Map.of(
                          "metadata",
                          Map.of("name", "data"),
                          "spec",
                          Map.of(
                              "accessModes",
                              List.of("ReadWriteOnce"),
                              "storageClassName",
                              store.storageClass(),
                              "resources",
                              Map.of("requests", Map.of("storage", store.size()))))));
          case APISERVER, CONTROLLERS ->
              Map.of(
                  "replicas",
                  hub.settings().replicas(),
                  "strategy",
                  Map.of("rollingUpdate", Map.of("maxUnavailable", 0, "maxSurge", 1)));
          // One, with no election: it would end itself whenever it lost a lease, and nothing of it
          // is urgent.
          case CONTROLLER_MANAGER -> Map.of("replicas", 1, "minReadySeconds", 3);
        };
    return Names.marked(
        part.resource(), part.key(namespace), Map.of("spec", spec.setAll(Json.objectOf(own))));
  }

  private Pods pods() {
    return new Pods(hub, namespace);
  }

  private static Map<String, ?> selector(Part part) {
    return Map.of("matchLabels", Pods.labels(part.label()));
  }

  private static Map<String, ?> rule(
      String group, String resource, List<String> names, String... verbs) {
    return Map.of(
        "apiGroups",
        List.of(group),
        "resources",
        List.of(resource),
        "resourceNames",
        names,
        "verbs",
        List.of(verbs));
  }

  /** Without the files, which hold keys. */
  @Override
  public String toString() {
    return "Manifests[" + namespace + "]";
  }
}
