package dev.slipway.fleet.api.cluster;

import dev.slipway.core.json.Json;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.List;

/** A member of the fleet. */
public record Cluster(KubeObject object, ClusterSpec spec, ClusterStatus status) {
  public static Cluster of(KubeObject object) {
    return new Cluster(
        Informer.trimmed(object),
        Json.read(object.spec(), ClusterSpec.class),
        Json.read(object.status(), ClusterStatus.class));
  }

  public String name() {
    return object.name();
  }

  public boolean ready() {
    return Condition.find(status.conditions(), "Ready").filter(Condition::holds).isPresent();
  }

  public List<ClusterStatus.Unschedulable> unschedulable() {
    return status.resourceSummary() == null ? List.of() : status.resourceSummary().unschedulable();
  }

  /** Whether an agent there calls the hub, which then never calls the cluster. */
  public boolean pulls() {
    return spec.syncMode() == ClusterSpec.SyncMode.PULL;
  }

  public boolean serves(Kind kind) {
    return status.apiEnablements().stream()
        .filter(api -> api.groupVersion().equals(kind.apiVersion()))
        .flatMap(api -> api.resources().stream())
        .anyMatch(resource -> resource.kind().equals(kind.name()));
  }

  /** The values of {@code cluster}, {@code provider}, {@code region} or {@code zone}, if set. */
  public List<String> field(String field) {
    return switch (field) {
      case "cluster" -> List.of(name());
      case "provider" -> spec.provider().isEmpty() ? List.of() : List.of(spec.provider());
      case "region" -> spec.region().isEmpty() ? List.of() : List.of(spec.region());
      case "zone" -> spec.allZones();
      default -> List.of();
    };
  }

  @Override
  public String toString() {
    return name();
  }
}
