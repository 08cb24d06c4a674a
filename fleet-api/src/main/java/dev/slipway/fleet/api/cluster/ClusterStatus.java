package dev.slipway.fleet.api.cluster;

import dev.slipway.kube.object.Condition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the hub last saw of a member. */
public record ClusterStatus(
    String kubernetesVersion,
    List<ApiEnablement> apiEnablements,
    List<Condition> conditions,
    @Nullable NodeSummary nodeSummary,
    @Nullable ResourceSummary resourceSummary,
    List<String> remedyActions) {

  public record ApiEnablement(String groupVersion, List<ApiResource> resources) {}

  public record ApiResource(String name, String kind) {}

  public record NodeSummary(int totalNum, int readyNum) {}

  /** Quantities by resource name. Allocated pods are on nodes; allocating ones wait for one. */
  public record ResourceSummary(
      Map<String, String> allocatable,
      Map<String, String> allocating,
      Map<String, String> allocated,
      List<Modeling> allocatableModelings) {}

  /** How many nodes are of a grade. */
  public record Modeling(int grade, int count) {}
}
