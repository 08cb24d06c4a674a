package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.Kind;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** ValidatingAdmissionPolicies. Their expressions are quoted, not evaluated. */
final class PolicyGate implements Gate {
  private static final String POLICY = "ValidatingAdmissionPolicy '";

  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says(POLICY);
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    Ref policy = Ref.of(Kinds.ADMISSION_POLICY, attempt.nameAfter(POLICY));
    Ref binding = Ref.of(Kinds.ADMISSION_POLICY_BINDING, attempt.nameAfter("with binding '"));
    boolean lifted =
        cluster.lacks(policy)
            || (!binding.name().isEmpty() && cluster.lacks(binding))
            || cluster
                .get(binding)
                .filter(it -> !Json.strings(it.spec().path("validationActions")).contains("Deny"))
                .isPresent();
    if (!spoke(attempt) || lifted) {
      return Optional.empty();
    }
    if (attempt.says("no params found")) {
      return missingParameters(cluster, attempt, policy, binding);
    }
    String answer = attempt.after("denied request: ");
    String check =
        cluster.get(policy).stream()
            .flatMap(it -> Json.items(it.spec().path("validations")))
            .filter(
                it ->
                    !Json.text(it.path("message")).isEmpty()
                        && answer.contains(Json.text(it.path("message"))))
            .findFirst()
            .map(
                it ->
                    " They fail its expression "
                        + Prose.quote(Json.text(it.path("expression")))
                        + ".")
            .orElse("");
    return Optional.of(
        attempt.cause(
            "admission-policy-denies",
            "%s denies the %s of %s: %s.%s"
                .formatted(
                    policy, attempt.things(), attempt.workload(), Prose.quote(answer), check),
            "Make the template comply (%s), or correct the policy or narrow its binding %s with `kubectl edit %s`."
                .formatted(
                    attempt.edit(),
                    binding.name(),
                    (binding.name().isEmpty() ? policy : binding).arguments())));
  }

  private static Optional<Cause> missingParameters(
      Cluster cluster, Attempt attempt, Ref policy, Ref binding) {
    JsonNode reference =
        cluster.get(binding).map(it -> it.spec().path("paramRef")).orElseGet(Json::object);
    JsonNode kind =
        cluster.get(policy).map(it -> it.spec().path("paramKind")).orElseGet(Json::object);
    String namespace = Json.text(reference.path("namespace"));
    Ref parameters =
        new Ref(
            Ref.kindOf(new Kind(Json.text(kind.path("apiVersion")), Json.text(kind.path("kind")))),
            namespace.isEmpty() ? attempt.namespace() : namespace,
            Json.text(reference.path("name")));
    if (cluster.get(parameters).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        attempt.blaming(
            binding,
            "admission-policy-params-missing",
            "The paramRef of %s names %s, which does not exist. With parameterNotFoundAction Deny, %s then denies all that it matches, such as the %s of %s."
                .formatted(
                    binding,
                    parameters.name().isEmpty() ? "a parameter object by its labels" : parameters,
                    policy,
                    attempt.things(),
                    attempt.workload()),
            "Create the parameter object, or correct paramRef with `kubectl edit %s`."
                .formatted(binding.arguments())));
  }
}
