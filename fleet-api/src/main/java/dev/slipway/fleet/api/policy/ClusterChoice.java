package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Requirement;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.MaxSize;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The four ways to choose clusters, which several types offer. All that are given must hold. */
public interface ClusterChoice {
  List<String> clusterNames();

  List<String> exclude();

  @Nullable LabelSelector labelSelector();

  @Nullable FieldSelector fieldSelector();

  /** Chooses by {@code provider}, {@code region} and {@code zone}. */
  record FieldSelector(
      @Doc("Terms on provider, region or zone, all of which must hold.")
          @MaxSize(32)
          @Check(
              rule = "self.all(term, term.key in ['provider', 'region', 'zone'])",
              message =
                  "a key is not a field of clusters: use provider, region or zone, or else a"
                      + " labelSelector")
          @Check(
              rule = "self.all(term, term.operator in ['In', 'NotIn'])",
              message = "fields are compared with In or NotIn: use one of those")
          List<Requirement> matchExpressions) {}

  default boolean matches(Cluster cluster) {
    return whyNot(cluster).isEmpty();
  }

  /** The first term that the cluster fails, in words. */
  default Optional<String> whyNot(Cluster cluster) {
    LabelSelector labels = labelSelector();
    FieldSelector fields = fieldSelector();
    if (exclude().contains(cluster.name())) {
      return Optional.of("it is named in exclude");
    }
    if (!clusterNames().isEmpty() && !clusterNames().contains(cluster.name())) {
      return Optional.of("it is not in clusterNames");
    }
    if (labels != null && !labels.matches(cluster.object().labels())) {
      return Optional.of("its labels do not match labelSelector");
    }
    if (fields == null) {
      return Optional.empty();
    }
    return fields.matchExpressions().stream()
        .filter(term -> !term.holdsFor(cluster.field(term.key())))
        .findFirst()
        .map(term -> "its " + term.key() + " does not match fieldSelector");
  }
}
