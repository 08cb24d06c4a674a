package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What shows that a provisioner or CSI driver is installed. */
final class Drivers {
  private static final Set<String> COMMON_WORDS =
      Set.of(
          "csi",
          "com",
          "org",
          "net",
          "k8s",
          "sigs",
          "kubernetes",
          "storage",
          "provisioner",
          "driver",
          "cluster",
          "local",
          "disk");

  private final Cluster cluster;
  private final Set<String> registered = new TreeSet<>();
  private final Map<String, List<Pod>> pods = new HashMap<>();

  private Drivers(Cluster cluster) {
    this.cluster = cluster;
    cluster.all(Kinds.CSI_DRIVER).forEach(driver -> registered.add(driver.name()));
    cluster.all(Kinds.CSI_NODE).forEach(node -> registered.addAll(on(node)));
  }

  static Drivers of(Cluster cluster) {
    return cluster.derived(Drivers.class, Drivers::new);
  }

  static List<String> on(KubeObject csiNode) {
    return Json.items(csiNode.spec().path("drivers"))
        .map(driver -> Json.text(driver.path("name")))
        .toList();
  }

  List<String> registered() {
    return List.copyOf(registered);
  }

  /** Those that mention its name, or look like storage and are named after it. */
  List<Pod> pods(String driver) {
    return pods.computeIfAbsent(
        driver,
        _ -> {
          List<String> words =
              Stream.of(driver.split("[./]"))
                  .filter(it -> it.length() > 2 && !COMMON_WORDS.contains(it))
                  .toList();
          return cluster.pods().all().stream()
              .filter(pod -> !pod.finished() && serves(pod, driver, words))
              .toList();
        });
  }

  private static boolean serves(Pod pod, String driver, List<String> words) {
    String name = pod.object().name();
    return ((name.contains("provisioner") || name.contains("csi"))
            && words.stream().anyMatch(name::contains))
        || Json.items(pod.spec().path("containers"))
            .anyMatch(
                it ->
                    Stream.of("command", "args", "env")
                        .anyMatch(field -> it.path(field).toString().contains(driver)));
  }
}
