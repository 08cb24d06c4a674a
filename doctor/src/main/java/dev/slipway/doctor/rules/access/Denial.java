package dev.slipway.doctor.rules.access;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Looks for the grant that was meant to allow a denied request, and says what is amiss with it. */
final class Denial {
  private final Caller caller;
  private final Ref account;
  private final List<Binding> bindings;
  private final List<Binding> own;
  private final List<Attempt> denied;
  private final Attempt attempt;

  Denial(Caller caller, List<Binding> bindings, List<Attempt> denied) {
    this.caller = caller;
    this.bindings = bindings;
    this.denied = denied;
    account = caller.account();
    attempt = denied.getFirst();
    own = bindings.stream().filter(it -> it.names(caller.account())).toList();
  }

  Cause cause() {
    return missingRole()
        .or(this::wrongScope)
        .or(this::wrongSubject)
        .or(this::wrongAccount)
        .or(this::missingRule)
        .orElseGet(this::unbound);
  }

  private Cause of(String code, Ref culprit, String why, String fix) {
    return Cause.of(
        code,
        culprit,
        "%s runs as %s, which RBAC forbids to %s. %s"
            .formatted(caller.workload(), account, Prose.list(denied), why),
        fix);
  }

  private Optional<Cause> missingRole() {
    Cluster cluster = caller.cluster();
    return own.stream()
        .filter(it -> it.reaches(attempt) && cluster.lacks(it.role()))
        .findFirst()
        .map(
            binding ->
                of(
                    "rbac-role-missing",
                    binding.ref(),
                    "The roleRef of %s names %s, which does not exist%s."
                        .formatted(
                            binding.ref(),
                            binding.role(),
                            fittingRole(binding.role().name())
                                .map(it -> "; " + it + " has the rule")
                                .orElse("")),
                    "Create that role. Or, since a roleRef cannot be changed, run `kubectl delete %s` and create it again with the right one."
                        .formatted(binding.ref().arguments())));
  }

  private Optional<Ref> fittingRole(String name) {
    Cluster cluster = caller.cluster();
    return Stream.concat(
            cluster.in(Kinds.ROLE, attempt.namespace()).stream(),
            cluster.all(Kinds.CLUSTER_ROLE).stream()
                .filter(it -> Spelling.nearest(name, List.of(it.name())).isPresent()))
        .filter(role -> Json.items(role.json().path("rules")).anyMatch(attempt::isAllowedBy))
        .map(Ref::of)
        .findFirst();
  }

  private Optional<Cause> wrongScope() {
    String needed =
        attempt.namespace().isEmpty()
            ? "the cluster scope needs a ClusterRole and a ClusterRoleBinding"
            : "namespace " + attempt.namespace() + " needs a RoleBinding of its own";
    return own.stream()
        .filter(it -> it.hasRuleFor(attempt))
        .findFirst()
        .map(
            binding ->
                of(
                    "rbac-wrong-scope",
                    binding.ref(),
                    "%s has the rule, but %s grants it only in namespace %s: %s."
                        .formatted(
                            binding.role(), binding.ref(), binding.ref().namespace(), needed),
                    grant()));
  }

  private Optional<Cause> wrongSubject() {
    return bindings.stream()
        .filter(it -> it.grants(attempt))
        .flatMap(
            binding ->
                mistakenSubject(binding).stream()
                    .map(
                        subject ->
                            of(
                                "rbac-wrong-subject",
                                binding.ref(),
                                "%s would allow it, but its subject is %s instead."
                                    .formatted(binding.ref(), subject),
                                "Set the subject to kind ServiceAccount, name %s and namespace %s with `kubectl edit %s`."
                                    .formatted(
                                        account.name(),
                                        account.namespace(),
                                        binding.ref().arguments()))))
        .findFirst();
  }

  private Optional<String> mistakenSubject(Binding binding) {
    if (binding.has("User", account.name())) {
      return Optional.of("of kind User");
    }
    boolean nearby = binding.ref().namespace().equals(account.namespace());
    return binding.accounts().stream()
        .filter(
            it ->
                caller.cluster().lacks(it)
                    || (nearby
                        && (it.name().equals(account.name()) || it.name().equals("default"))))
        .filter(
            it ->
                it.namespace().equals(account.namespace())
                    || (it.name().equals(account.name())
                        && (nearby || !it.name().equals("default"))))
        .findFirst()
        .map(
            it ->
                "ServiceAccount %s in namespace %s%s"
                    .formatted(
                        it.name(),
                        it.namespace(),
                        caller.cluster().lacks(it) ? " (which does not exist)" : ""));
  }

  /** An account that has the permission and that no pod uses was likely made for this one. */
  private Optional<Cause> wrongAccount() {
    Set<String> used =
        caller.cluster().pods().in(account.namespace()).stream()
            .map(pod -> Json.text(pod.spec().path("serviceAccountName")))
            .collect(Collectors.toSet());
    return bindings.stream()
        .filter(it -> own.isEmpty() && it.grants(attempt))
        .flatMap(binding -> binding.accounts().stream().map(it -> Map.entry(binding, it)))
        .filter(
            it ->
                it.getValue().namespace().equals(account.namespace())
                    && !used.contains(it.getValue().name()))
        .findFirst()
        .map(
            found ->
                of(
                    "rbac-wrong-account",
                    caller.workload(),
                    "%s grants that to %s, but the pod's serviceAccountName is %s."
                        .formatted(
                            found.getKey().ref(),
                            found.getValue(),
                            account.name().equals("default")
                                ? "not set, or default"
                                : account.name()),
                    "Run `kubectl set serviceaccount %s %s`."
                        .formatted(
                            caller.workload().arguments(), Prose.shell(found.getValue().name()))));
  }

  private Optional<Cause> missingRule() {
    List<Binding> reaching = own.stream().filter(it -> it.reaches(attempt)).toList();
    for (Binding binding : reaching) {
      Optional<String> flaw =
          binding.rules().stream().flatMap(rule -> flaw(rule).stream()).findFirst();
      if (flaw.isPresent()) {
        return Optional.of(
            extend(binding, "%s does not grant it: %s.".formatted(binding.role(), flaw.get())));
      }
    }
    return reaching.stream()
        .findFirst()
        .map(
            binding ->
                extend(
                    binding,
                    "It is bound to %s, with no rule for %s (only for %s)."
                        .formatted(
                            Prose.list(reaching.stream().map(Binding::role).distinct().toList()),
                            attempt.resource(),
                            Prose.list(
                                reaching.stream()
                                    .flatMap(it -> it.rules().stream())
                                    .flatMap(rule -> Json.strings(rule.path("resources")).stream())
                                    .distinct()
                                    .toList()))));
  }

  /** The one field in which a rule falls short. */
  private Optional<String> flaw(JsonNode rule) {
    String subject = "its rule for " + attempt.resource();
    if (!attempt.matchesResource(rule)) {
      return Json.strings(rule.path("resources")).stream()
          .filter(
              it ->
                  attempt.matchesGroup(rule)
                      && Spelling.nearest(it.toLowerCase(Locale.ROOT), List.of(attempt.resource()))
                          .isPresent())
          .findFirst()
          .map(
              it ->
                  "it lists the resource %s, but the exact name, in the plural and with any subresource, is %s"
                      .formatted(it, attempt.resource()));
    }
    if (!attempt.matchesGroup(rule)) {
      return Optional.of(
          "%s has apiGroups %s instead of \"%s\""
              .formatted(subject, rule.path("apiGroups"), attempt.group()));
    }
    return Optional.of(
        attempt.matchesVerb(rule)
            ? "%s is limited to the resourceNames %s".formatted(subject, rule.path("resourceNames"))
            : "%s lacks the verb %s, and has only %s"
                .formatted(subject, attempt.verb(), Prose.list(Json.strings(rule.path("verbs")))));
  }

  /** A ClusterRole may be shared or built in, so it gets a companion instead of an edit. */
  private Cause extend(Binding binding, String why) {
    if (!binding.role().is(Kinds.ROLE) || binding.rules().isEmpty()) {
      return of("rbac-rule-missing", account, why, grant());
    }
    ArrayNode patch = Json.array();
    for (Attempt each : denied) {
      if (binding.reaches(each)) {
        ObjectNode rule =
            patch.addObject().put("op", "add").put("path", "/rules/-").putObject("value");
        rule.putArray("apiGroups").add(each.group());
        rule.putArray("resources").add(each.resource());
        verbs(each).forEach(rule.putArray("verbs")::add);
      }
    }
    return of(
        "rbac-rule-missing",
        binding.role(),
        why,
        "Run `kubectl patch %s --type=json -p %s`."
            .formatted(binding.role().arguments(), Prose.shell(patch.toString())));
  }

  private Cause unbound() {
    String idle =
        attempt.namespace().isEmpty()
            ? ""
            : fittingRole("")
                .map(role -> " " + role + " has the rule, but is not bound to it.")
                .orElse("");
    return of(
        "rbac-no-binding",
        account,
        "No %s gives it a role there, so the permission is missing.%s"
            .formatted(
                attempt.namespace().isEmpty()
                    ? "ClusterRoleBinding"
                    : "RoleBinding or ClusterRoleBinding",
                idle),
        grant());
  }

  private String grant() {
    boolean wide = attempt.namespace().isEmpty();
    String kind = wide ? "clusterrole" : "role";
    String create =
        "kubectl "
            + (wide ? "" : "-n " + Prose.shell(attempt.namespace()) + " ")
            + "create "
            + kind;
    String name = Prose.shell(account.name() + "-" + attempt.resource().replace("/", "-"));
    String what =
        attempt.isPath()
            ? "--non-resource-url=" + attempt.resource()
            : "--resource="
                + attempt
                    .resource()
                    .replaceFirst(
                        "(?=/)|$", attempt.group().isEmpty() ? "" : "." + attempt.group());
    return "If it should be allowed, run `%s %s --verb=%s %s && %sbinding %s --%s=%s --serviceaccount=%s`."
        .formatted(
            create,
            name,
            String.join(",", verbs(attempt)),
            Prose.shell(what),
            create,
            name,
            kind,
            name,
            Prose.shell(account.namespace() + ":" + account.name()));
  }

  /** Whoever lists goes on to watch. */
  private static List<String> verbs(Attempt attempt) {
    return Set.of("list", "watch").contains(attempt.verb())
        ? List.of("list", "watch")
        : List.of(attempt.verb());
  }
}
