package dev.slipway.fleetfile.folder;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.HubSpec;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;

/**
 * Holds the policies against the members and the workloads.
 *
 * @param complete whether the objects are all of the folder's, and all well-formed
 */
record PolicyChecks(
    FleetSpec fleet, List<HubObject> objects, boolean complete, Consumer<Finding> findings) {
  private static final Set<String> NAMING =
      Set.of("clusterNames", "exclude", "excludeClusters", "clusterName");
  private static final Set<String> CHOOSING =
      Set.of("clusterAffinity", "clusterAffinities", "targetCluster", "targetClusters");
  private static final Set<String> RUNNING =
      Set.of("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob");

  void run() {
    objects.stream()
        .filter(it -> it.object().kind().group().endsWith(".karmada.io"))
        .forEach(it -> walk(Field.root(it.source(), findings).child("spec"), ""));
    if (complete) {
      checkClaims();
    }
  }

  private void walk(Field field, String key) {
    if (field.node().isArray()) {
      IntStream.range(0, field.node().size()).forEach(i -> walk(field.item(i), key));
    } else if (field.node().isString() && NAMING.contains(key)) {
      checkName(field);
    } else if (field.node().isObject() && !key.equals("overriders") && !key.equals("workload")) {
      if (CHOOSING.contains(key) && complete) {
        checkLabels(field.child("labelSelector"));
      }
      if (key.equals("providerClusters") || key.equals("consumerClusters")) {
        walk(field.child("name"), "clusterName");
      }
      field.keys().forEach(inner -> walk(field.child(inner), inner));
    }
  }

  private void checkName(Field field) {
    String name = field.typed();
    if (name.isEmpty() || fleet.memberNames().contains(name)) {
      return;
    }
    String message =
        "The Fleet has no member '%s'. It has %s."
            .formatted(Words.shown(name), Words.some(fleet.memberNames()));
    String fix =
        Words.didYouMean(name, fleet.memberNames()) + "Correct the name, or add the member.";
    if (fleet.hub() instanceof HubSpec.Existing) {
      field.warning(
          "member-unknown", message, fix + " If it has joined the hub otherwise, all is well.");
    } else {
      field.judgement("member-unknown", message, fix);
    }
  }

  private void checkLabels(Field selector) {
    Selector wanted = Selector.of(selector.node());
    if (!wanted.isEmpty()
        && fleet.members().stream()
            .noneMatch(
                member ->
                    wanted.matches(
                        Json.objectOf(member.labels()).put(FleetSpec.MARK, fleet.name())))) {
      selector.warning(
          "selector-matches-no-member",
          "No member of the Fleet has the labels %s.".formatted(wanted),
          "Correct the selector, or the members' `labels`.");
    }
  }

  private void checkClaims() {
    List<PropagationPolicy> policies = new ArrayList<>();
    for (HubObject object : objects) {
      if (Stage.of(object.object().kind()) == Stage.POLICIES) {
        policyOf(object)
            .ifPresent(
                policy -> {
                  policies.add(policy);
                  checkSelectors(object, policy);
                });
      }
    }
    objects.stream()
        .filter(it -> it.known() && RUNNING.contains(it.object().kind().name()))
        .filter(it -> Claims.choose(it.object(), policies, Optional.empty()).isEmpty())
        .forEach(
            it ->
                findings.accept(
                    Finding.warning(
                            "workload-without-policy",
                            it.ref().toString(),
                            "No policy of the folder selects it, so it may stay on the hub and run nowhere.",
                            "Add it to the resourceSelectors of a PropagationPolicy in its namespace.")
                        .at(it.position())));
  }

  private Optional<PropagationPolicy> policyOf(HubObject object) {
    try {
      return Optional.of(PropagationPolicy.of(object.object()));
    } catch (JacksonException _) {
      findings.accept(
          Finding.error(
                  "wrong-type",
                  object.ref().toString(),
                  "A number in this policy is out of range.",
                  "Use one below 2147483648.")
              .at(object.position()));
      return Optional.empty();
    }
  }

  private void checkSelectors(HubObject written, PropagationPolicy policy) {
    List<KubeObject> reached =
        objects.stream()
            .map(HubObject::object)
            .filter(
                it -> policy.clusterWide() || it.namespace().equals(written.object().namespace()))
            .toList();
    List<ResourceSelector> selectors = policy.spec().resourceSelectors();
    for (int i = 0; i < selectors.size(); i++) {
      ResourceSelector selector = selectors.get(i);
      if (selector != null
          && !selector.name().isEmpty()
          && reached.stream().allMatch(it -> selector.match(it) == ResourceSelector.Match.NONE)) {
        List<String> names =
            reached.stream()
                .filter(it -> it.kind().equals(selector.selectedKind()))
                .map(KubeObject::name)
                .toList();
        Field.root(written.source(), findings)
            .child("spec")
            .child("resourceSelectors")
            .item(i)
            .warning(
                "policy-selects-nothing",
                "The folder has no %s %s called '%s' that this policy reaches."
                    .formatted(
                        Words.shown(selector.apiVersion()),
                        Words.shown(selector.kind()),
                        Words.shown(selector.name())),
                Words.didYouMean(selector.name(), names)
                    + "Check its apiVersion, kind and namespace, or add the object.");
      }
    }
  }
}
