package dev.slipway.doctor.rules.admission;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.Optional;

/** A namespace that is being deleted takes nothing new. */
final class NamespaceGate implements Gate {
  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says("because it is being terminated");
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    Ref namespace = Ref.of(Kinds.NAMESPACE, attempt.namespace());
    return cluster
        .get(namespace)
        .filter(KubeObject::terminating)
        .map(
            _ ->
                attempt
                    .blaming(
                        namespace,
                        "namespace-terminating",
                        "%s is Terminating, so no pod can be created in it, as %s tries to."
                            .formatted(namespace, attempt.workload()),
                        "A deletion cannot be undone. Let it finish, then create the namespace and its contents again.")
                    .passing()
                    .lastResort());
  }
}
