package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.ClusterStatus.ApiEnablement;
import dev.slipway.fleet.api.cluster.ClusterStatus.ApiResource;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Discovery;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a member says that it serves.
 *
 * @param unknown the group versions that did not answer
 */
record Apis(String kubernetesVersion, List<ApiEnablement> served, Set<String> unknown) {
  static final String COMPLETE = "CompleteAPIEnablements";

  static Apis read(KubeClient member) {
    String version = Json.text(member.call(Call.get("/version")).path("gitVersion"));
    Discovery.Catalog catalog = member.discovery().catalog();
    Map<String, List<ApiResource>> byVersion = new TreeMap<>();
    catalog.resources().stream()
        .filter(resource -> !resource.kind().name().isEmpty())
        .sorted(Comparator.comparing(Resource::plural))
        .forEach(
            resource ->
                byVersion
                    .computeIfAbsent(resource.kind().apiVersion(), _ -> new ArrayList<>())
                    .add(new ApiResource(resource.plural(), resource.kind().name())));
    return new Apis(
        version,
        byVersion.entrySet().stream()
            .map(group -> new ApiEnablement(group.getKey(), group.getValue()))
            .toList(),
        catalog.unknown());
  }

  /** A group that did not answer is not gone, so it keeps what was last known of it. */
  List<ApiEnablement> enablements(List<ApiEnablement> lastKnown) {
    return Stream.concat(
            served.stream(), lastKnown.stream().filter(api -> unknown.contains(api.groupVersion())))
        .sorted(Comparator.comparing(ApiEnablement::groupVersion))
        .toList();
  }

  Condition completeness() {
    if (served.isEmpty()) {
      return Condition.of(COMPLETE, false, "Empty", "The cluster lists no APIs.");
    }
    return unknown.isEmpty()
        ? Condition.of(COMPLETE, true, "Complete", "All of the cluster's APIs are listed.")
        : Condition.of(
            COMPLETE,
            false,
            "Partial",
            "These do not answer, and are listed as last seen: "
                + String.join(", ", unknown)
                + ".");
  }
}
