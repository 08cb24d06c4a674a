package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What names and addresses mean inside a cluster. */
final class Directory {
  private static final Pattern ZONE = Pattern.compile("(?m)^\\h*+kubernetes\\h++([a-z][\\w.-]*+)");

  private final Cluster cluster;
  private final Map<String, List<KubeObject>> byName = new HashMap<>();
  private final Map<String, KubeObject> byIp = new HashMap<>();
  private final Map<String, Pod> podsByIp = new HashMap<>();
  private final Map<Ref, List<Pod>> behind = new HashMap<>();
  private final Map<String, List<Workload>> workloads;

  private Directory(Cluster cluster) {
    this.cluster = cluster;
    for (KubeObject service : cluster.all(Kinds.SERVICE)) {
      byName.computeIfAbsent(service.name(), _ -> new ArrayList<>()).add(service);
      byIp.put(Json.text(service.spec().path("clusterIP")), service);
      Json.strings(service.spec().path("clusterIPs")).forEach(ip -> byIp.put(ip, service));
    }
    for (Pod pod : cluster.pods().all()) {
      if (!pod.finished() && !Json.isTrue(pod.spec().path("hostNetwork"))) {
        podsByIp.put(ipOf(pod), pod);
      }
    }
    workloads =
        cluster.workloads().stream().collect(Collectors.groupingBy(it -> it.object().namespace()));
  }

  static Directory of(Cluster cluster) {
    return cluster.derived(Directory.class, Directory::new);
  }

  static String ipOf(Pod pod) {
    return Json.text(pod.object().status().path("podIP"));
  }

  static boolean isHeadless(KubeObject service) {
    return Json.text(service.spec().path("clusterIP")).equals("None");
  }

  static Selector selectorOf(KubeObject service) {
    return Selector.ofLabels(service.spec().path("selector"));
  }

  static boolean selects(KubeObject service, Pod pod) {
    Selector selector = selectorOf(service);
    return service.namespace().equals(pod.namespace())
        && !selector.isEmpty()
        && selector.matches(pod.object());
  }

  /** The Service that a pod of the namespace means by the address, whatever follows ".svc". */
  Optional<KubeObject> service(Address address, String namespace) {
    if (address.isIp()) {
      return Optional.ofNullable(byIp.get(address.host()));
    }
    return readings(address, namespace).stream()
        .flatMap(it -> cluster.get(it).stream())
        .findFirst();
  }

  /** The Services that a name could stand for, in the order of a pod's search path. */
  List<Ref> readings(Address address, String namespace) {
    List<String> labels = address.labels();
    int svc = labels.indexOf("svc");
    if (svc >= 2) {
      return List.of(Ref.of(Kinds.SERVICE, labels.get(svc - 1), labels.get(svc - 2)));
    }
    return switch (labels.size()) {
      case 1 -> List.of(Ref.of(Kinds.SERVICE, namespace, labels.getFirst()));
      case 2 ->
          List.of(
              Ref.of(Kinds.SERVICE, labels.get(1), labels.get(0)),
              Ref.of(Kinds.SERVICE, namespace, labels.get(1)));
      case 3 -> List.of(Ref.of(Kinds.SERVICE, labels.get(2), labels.get(1)));
      default -> List.of();
    };
  }

  Optional<Pod> pod(Address address) {
    return Optional.ofNullable(podsByIp.get(address.host()));
  }

  /** In all namespaces. */
  List<KubeObject> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  List<Pod> behind(KubeObject service) {
    return behind.computeIfAbsent(Ref.of(service), _ -> cluster.pods().behind(service));
  }

  List<Workload> workloadsIn(String namespace) {
    return workloads.getOrDefault(namespace, List.of());
  }

  /** The Service of the cluster's DNS. */
  Optional<KubeObject> dns() {
    return cluster.in(Kinds.SERVICE, "kube-system").stream()
        .filter(it -> it.name().equals("kube-dns") || it.label("k8s-app").equals("kube-dns"))
        .findFirst();
  }

  /** The cluster domains that CoreDNS serves; none if its Corefile was not read. */
  List<String> domains() {
    return cluster.get(Ref.of(Kinds.CONFIG_MAP, "kube-system", "coredns")).stream()
        .flatMap(map -> ZONE.matcher(Json.text(map.json().at("/data/Corefile"))).results())
        .map(zone -> zone.group(1).replaceFirst("\\.$", ""))
        .toList();
  }
}
