package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Namesakes;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;

/** The objects that must exist before a pod may name them. */
final class ReferenceGate implements Gate {
  private record Reference(String code, Resource kind, String field, String command) {}

  private static final List<Reference> REFERENCES =
      List.of(
          new Reference(
              "service-account-missing",
              Kinds.SERVICE_ACCOUNT,
              "serviceAccountName",
              "`kubectl create serviceaccount NAME -n SPACE`"),
          new Reference(
              "priority-class-missing",
              Kinds.PRIORITY_CLASS,
              "priorityClassName",
              "`kubectl create priorityclass NAME --value=1000`"),
          new Reference(
              "runtime-class-missing",
              Kinds.RUNTIME_CLASS,
              "runtimeClassName",
              "a handler that the nodes' container runtime has"));

  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says("error looking up service account")
        || attempt.says("no PriorityClass with name")
        || attempt.says("pod rejected: RuntimeClass");
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    for (Reference reference : REFERENCES) {
      String name = Json.text(attempt.podSpec().path(reference.field()));
      Ref wanted = Ref.of(reference.kind(), attempt.namespace(), name);
      if (!name.isEmpty() && cluster.lacks(wanted)) {
        return Optional.of(missing(cluster, attempt, reference, wanted));
      }
    }
    return Optional.empty();
  }

  private static Cause missing(Cluster cluster, Attempt attempt, Reference reference, Ref wanted) {
    Namesakes namesakes = Namesakes.of(cluster, reference.kind(), wanted);
    String create =
        reference
            .command()
            .replace("SPACE", Prose.shell(attempt.namespace()))
            .replace("NAME", Prose.shell(wanted.name()));
    return attempt.blaming(
        wanted,
        reference.code(),
        "%s has %s: %s, but %s does not exist, so its pods are refused. %s"
            .formatted(
                attempt.workload(), reference.field(), wanted.name(), wanted, namesakes.sentence()),
        "Set %s to %s (%s), or create the %s with %s."
            .formatted(
                reference.field(),
                namesakes.nearest().orElse("one that exists"),
                attempt.edit(),
                wanted.kind(),
                create));
  }
}
