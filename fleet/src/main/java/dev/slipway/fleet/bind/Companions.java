package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one policy places is one application. When the hub moves it unasked, a Service or a Secret
 * is replaced in a moment, but its old copy must last as long as the pods beside it.
 */
public final class Companions {
  private Companions() {}

  /** Something on the task's cluster for whose sake this binding's copy stays there. */
  public static Optional<Ref> needing(
      Binding binding, EvictionTask task, Function<String, List<Binding>> neighbours) {
    Ref ref = Ref.of(binding);

    if (!Cause.isUnasked(task) || runsPods(binding)) {
      return Optional.empty();
    }

    return neighbours.apply(task.fromCluster()).stream()
        .filter(other -> defines(ref, Ref.of(other)) || serves(binding, other))
        .map(Ref::of)
        .findFirst();
  }

  private static boolean defines(Ref definition, Ref other) {
    return definition.is(Resource.CRDS.kind()) && definition.name().endsWith("." + other.group());
  }

  private static boolean serves(Binding binding, Binding other) {
    String namespace = binding.object().namespace();
    Optional<String> policy = ClaimMarks.holderOf(binding.object());
    return (namespace.isEmpty() || namespace.equals(other.object().namespace()))
        && policy.isPresent()
        && policy.equals(ClaimMarks.holderOf(other.object()))
        && rank(other) > rank(binding);
  }

  /** A custom object may run pods through its operator, or serve those of another kind. */
  private static int rank(Binding binding) {
    return runsPods(binding) ? 2 : Kinds.isCustom(binding.templateKind()) ? 1 : 0;
  }

  private static boolean runsPods(Binding binding) {
    return Kinds.of(binding.templateKind()).podSpecPath().isPresent();
  }
}
