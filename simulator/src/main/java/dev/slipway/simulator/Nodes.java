package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * Registers the nodes and keeps their conditions healthy. Labels, taints and capacity are set once,
 * so a user may change them. A node has no address, so the API server never dials one.
 */
final class Nodes {
  private static final Map<String, String> CAPACITY =
      new TreeMap<>(
          Map.of("cpu", "8", "memory", "32Gi", "ephemeral-storage", "100Gi", "pods", "110"));

  private static final List<Condition> HEALTHY =
      List.of(
          Condition.of("MemoryPressure", false, "KubeletHasSufficientMemory", ""),
          Condition.of("DiskPressure", false, "KubeletHasNoDiskPressure", ""),
          Condition.of("PIDPressure", false, "KubeletHasSufficientPID", ""),
          Condition.of("Ready", true, "KubeletReady", "The node is simulated."));

  private final KubeClient member;
  private final Cache<KubeObject> cache;

  private Nodes(KubeClient member, Cache<KubeObject> cache) {
    this.member = member;
    this.cache = cache;
  }

  static Loop start(KubeClient member, List<String> names) {
    Loop loop = new Loop(member, Resource.NODES, Query.ALL);
    Nodes nodes = new Nodes(member, loop.cache());
    names.forEach(name -> loop.add(Key.of(name)));
    return loop.start(
        1,
        key -> {
          if (names.contains(key.name())) {
            nodes.cache.get(key).ifPresentOrElse(nodes::heal, () -> nodes.register(key));
          }
        });
  }

  private void register(Key key) {
    ObjectNode node = Resource.NODES.blank(key);
    ObjectNode metadata = node.withObjectProperty("metadata");
    metadata
        .putObject("labels")
        .put(Simulator.MARK, "true")
        .put("kubernetes.io/hostname", key.name())
        .put("kubernetes.io/os", "linux")
        .put("kubernetes.io/arch", "amd64");
    metadata
        .putObject("annotations")
        .put(Simulator.MARK, "Pods here get a status, but no container runs.");
    ObjectNode status = node.putObject("status");
    status.set("capacity", Json.tree(CAPACITY));
    status.set("allocatable", Json.tree(CAPACITY));
    status
        .putObject("nodeInfo")
        .put("kubeletVersion", Json.text(member.call(Call.get("/version")).path("gitVersion")))
        .put("containerRuntimeVersion", "simulated://1")
        .put("osImage", "Simulated by Slipway")
        .put("operatingSystem", "linux")
        .put("architecture", "amd64");
    Conditions.set(status, HEALTHY, Instant.now());
    cache.wrote(member.create(Resource.NODES, withHeartbeat(node)));
  }

  private void heal(KubeObject node) {
    ObjectNode healed = node.copy();
    Conditions.set(healed.withObjectProperty("status"), HEALTHY, Instant.now());
    if (!healed.equals(node.json())) {
      cache.wrote(member.updateStatus(Resource.NODES, withHeartbeat(healed)));
    }
  }

  private static ObjectNode withHeartbeat(ObjectNode node) {
    String now = Condition.timestamp(Instant.now());
    node.at("/status/conditions")
        .forEach(condition -> ((ObjectNode) condition).put("lastHeartbeatTime", now));
    return node;
  }
}
