package dev.slipway.aws.kops;

import dev.slipway.core.yaml.Field;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the flags of the API server, the controller manager and the scheduler. */
final class ControlPlaneReader {
  /** The folders of a control plane that its components' pods see. */
  private static final List<String> VISIBLE =
      List.of("/srv/kubernetes/", "/etc/kubernetes/pki/", "/etc/ssl/certs/");

  private ControlPlaneReader() {}

  static Table apiServer(Field server) {
    Table table = Table.read("kubeAPIServer", server);
    List<Field> lists =
        Stream.of("admissionControl", "enableAdmissionPlugins", "appendAdmissionPlugins")
            .map(server::get)
            .filter(Field::isSet)
            .toList();
    if (!lists.isEmpty()) {
      // The flag replaces kubeadm's, which is what keeps a kubelet from changing other nodes.
      Stream<String> plugins =
          Stream.concat(
              Stream.of("NodeRestriction"), lists.stream().flatMap(list -> list.texts().stream()));
      table.flag(
          "enable-admission-plugins",
          List.of(plugins.distinct().collect(Collectors.joining(","))),
          lists.getFirst());
    }
    Field modes = server.get("authorizationMode");
    if (modes.isSet()) {
      Stream<String> all = Stream.of(("Node," + modes.text() + ",RBAC").split("\\s*,\\s*", -1));
      table.flag(
          "authorization-mode", List.of(all.distinct().collect(Collectors.joining(","))), modes);
    }
    if (!server.get("anonymousAuth").bool().orElse(true)) {
      Unbuilt.lacks(
          server.get("anonymousAuth"),
          "Remove it: kubeadm's probes and joins need anonymous requests, to which RBAC shows only the health, the version and cluster-info.");
    }
    table.flags().stream()
        .filter(flag -> flag.name().matches("(?!audit-policy-|runtime-).*-(file|config)"))
        .filter(flag -> VISIBLE.stream().noneMatch(flag.value()::startsWith))
        .forEach(
            flag ->
                flag.source()
                    .error(
                        "file-not-mounted",
                        "The API server's pod would not see this file.",
                        "Put it below /srv/kubernetes/, with fileAssets."));
    return table;
  }

  static Table controllerManager(Field manager) {
    return Table.read("kubeControllerManager", manager)
        .add("leaderElection", manager.get("leaderElection"));
  }

  /**
   * @param configurations the KubeSchedulerConfiguration documents that go with the cluster
   */
  static Table scheduler(Field scheduler, List<Field> configurations) {
    Table table = new Table();
    for (Field configuration : configurations) {
      Field client = configuration.get("clientConnection");
      for (String key : List.of("qps", "burst")) {
        String rate =
            Forms.matching(
                client.get(key),
                "\\d{1,6}" + (key.equals("qps") ? "(\\.\\d+)?" : ""),
                "a number",
                "100");
        if (!rate.isEmpty()) {
          table.flag("kube-api-" + key, List.of(rate), client.get(key));
        }
      }
      Stream.of(
              "profiles",
              "extenders",
              "parallelism",
              "percentageOfNodesToScore",
              "leaderElection",
              "podInitialBackoffSeconds",
              "podMaxBackoffSeconds",
              "enableProfiling",
              "enableContentionProfiling",
              "delayCacheUntilActive")
          .map(configuration::get)
          .filter(Field::isSet)
          .forEach(
              field ->
                  Unbuilt.lacks(
                      field,
                      "Of a KubeSchedulerConfiguration, Slipway takes only clientConnection's qps and burst."));
    }
    return table
        .add("kubeScheduler", scheduler)
        .add("leaderElection", scheduler.get("leaderElection"));
  }
}
