package dev.slipway.fleet.journey;

import static dev.slipway.fleet.api.FleetResources.BINDINGS;
import static dev.slipway.fleet.api.FleetResources.PROPAGATION_POLICIES;
import static dev.slipway.fleet.api.FleetResources.WORKS;
import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.configMap;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.ofPolicyGroup;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static dev.slipway.kube.object.Resource.CONFIG_MAPS;
import static dev.slipway.kube.object.Resource.NAMESPACES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** What reaches members, what is left alone there, and what comes back. */
class DeliveryTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  @Test
  void aDeploymentReachesItsMembersUnderKarmadasNamesAndGoesWithItsTemplate() {
    FLEET.apply(deployment("web", 4) + policy("p", dividedOver("member1, member2")));

    FLEET.awaitReplicas("web", "2,2,-");
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    Binding binding = FLEET.binding("web-deployment");
    KubeObject copy = FLEET.get("member1", DEPLOYMENTS, "web");
    Key workKey = new Key("karmada-es-member1", copy.annotation(Marks.WORK_NAME));
    awaitWork(workKey, "The member has the manifests.");
    KubeObject work = FLEET.hub().get(WORKS, workKey).orElseThrow();
    assertThat(Condition.find(work, "Applied").map(Condition::reason))
        .contains("AppliedSuccessful");
    assertThat(Condition.find(binding.object(), "Scheduled").map(Condition::reason))
        .contains("Success");
    assertThat(copy.labels())
        .containsEntry("karmada.io/managed", "true")
        .containsEntry(Marks.WORK_ID, work.label(Marks.WORK_ID))
        .containsEntry(
            "resourcebinding.karmada.io/permanent-id",
            binding.object().label("resourcebinding.karmada.io/permanent-id"));
    eventually(
        () ->
            assertThat(
                    FLEET
                        .get("hub", DEPLOYMENTS, "web")
                        .label("propagationpolicy.karmada.io/permanent-id"))
                .isNotEmpty()
                .isEqualTo(
                    FLEET
                        .get("hub", PROPAGATION_POLICIES, "p")
                        .label("propagationpolicy.karmada.io/permanent-id")));

    FLEET.report("member1", "web", true);
    FLEET.report("member2", "web", true);
    eventually(
        () -> {
          KubeObject template = FLEET.get("hub", DEPLOYMENTS, "web");
          assertThat(Json.number(template.status().path("availableReplicas"))).isEqualTo(4);
          assertThat(Json.number(template.status().path("observedGeneration")))
              .isEqualTo(template.generation());
        });

    FLEET.delete(DEPLOYMENTS, "web");
    FLEET.awaitReplicas("web", "-,-,-");
    eventually(() -> assertThat(FLEET.works()).isEmpty());
  }

  @Test
  void driftIsMendedWhileWhatTheMemberAddsStays() {
    FLEET.apply(
        configMap("c", "a: one, b: two")
            + policyFor("{apiVersion: v1, kind: ConfigMap}", "p", on("member1")));
    FLEET.awaitHolders(CONFIG_MAPS, "c", "member1");

    FLEET.patch(
        "member1",
        CONFIG_MAPS,
        "c",
        "",
        "{data: {a: drifted, own: kept}, metadata: {labels: {karmada.io/managed: null}}}");
    eventually(
        () -> assertThat(dataOf("c")).isEqualTo(Map.of("a", "one", "b", "two", "own", "kept")));

    FLEET.apply(configMap("c", "a: one"));
    eventually(() -> assertThat(dataOf("c")).isEqualTo(Map.of("a", "one", "own", "kept")));

    FLEET.member("member1").delete(CONFIG_MAPS, FLEET.key(CONFIG_MAPS, "c"));
    eventually(() -> assertThat(dataOf("c")).isEqualTo(Map.of("a", "one")));
  }

  @Test
  void replicasAreLeftToAMembersAutoscalerAndToNobodyElse() {
    FLEET.apply(deployment("web", 2) + policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "2,2,-");
    FLEET.applyTo(
        "member1",
        """
        {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web},
         spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
        """);

    FLEET.patch("member1", DEPLOYMENTS, "web", "/scale", "spec: {replicas: 7}");
    FLEET.patch("member2", DEPLOYMENTS, "web", "/scale", "spec: {replicas: 7}");
    // The status comes down the same watch, so the hub has then seen the scaling too.
    FLEET.report("member1", "web", true);
    eventually(
        () ->
            assertThat(Json.number(FLEET.get("hub", DEPLOYMENTS, "web").status().path("replicas")))
                .isEqualTo(7));
    FLEET.apply(deployment("web", 2, "hostname: edited"));

    eventually(
        () ->
            assertThat(
                    FLEET
                        .get("member1", DEPLOYMENTS, "web")
                        .spec()
                        .at("/template/spec/hostname")
                        .asString(""))
                .isEqualTo("edited"));
    FLEET.awaitReplicas("web", "7,2,-");
  }

  @Test
  void anObjectOfTheMembersOwnIsNeitherChangedNorDeletedUnlessItIsAdopted() {
    FLEET.applyTo("member1", configMap("left", "a: theirs") + configMap("adopted", "a: theirs"));
    FLEET.apply(
        configMap("left", "a: ours")
            + configMap("adopted", "a: ours")
            + policyFor("{apiVersion: v1, kind: ConfigMap}", "p", on("member1")));
    FLEET.awaitMessage("left-configmap", "member1", "exists on the member already");
    FLEET.awaitEvent("SyncFailed", "conflictResolution: Overwrite");

    FLEET.delete(CONFIG_MAPS, "left");
    eventually(
        () ->
            assertThat(FLEET.hub().get(BINDINGS, FLEET.key(BINDINGS, "left-configmap"))).isEmpty());
    FLEET.apply(
        policyFor(
            "{apiVersion: v1, kind: ConfigMap}",
            "p",
            on("member1"),
            "conflictResolution: Overwrite"));

    eventually(() -> assertThat(dataOf("adopted")).containsEntry("a", "ours"));
    assertThat(dataOf("left")).containsEntry("a", "theirs");
  }

  @Test
  void anImmutableFieldIsReportedAndTheObjectIsNotRecreated() {
    FLEET.apply(
        configMap("c", "a: one")
            + policyFor("{apiVersion: v1, kind: ConfigMap}", "p", on("member1")));
    FLEET.awaitHolders(CONFIG_MAPS, "c", "member1");
    FLEET.patch("member1", CONFIG_MAPS, "c", "", "immutable: true");
    String uid = FLEET.get("member1", CONFIG_MAPS, "c").uid();

    FLEET.apply(configMap("c", "a: two"));

    FLEET.awaitMessage("c-configmap", "member1", "immutable");
    assertThat(FLEET.get("member1", CONFIG_MAPS, "c").uid()).isEqualTo(uid);
  }

  @Test
  void overridesApplyByClusterAndABrokenOneBlocksItsClusterAlone() {
    FLEET.apply(
        deployment("web", 1) + policy("p", on("member1, member2"), "dependentOverrides: [o]"));
    FLEET.awaitMessage("web-deployment", "member1", "waits for the override policy \"o\"");
    assertThat(FLEET.replicas("web")).isEqualTo("-,-,-");

    FLEET.apply(
        ofPolicyGroup(
            "OverridePolicy",
            "{apiVersion: apps/v1, kind: Deployment}",
            "o",
            "overrideRules:",
            "- {targetCluster: {labelSelector: {matchLabels: {size: large}}}, overriders: {plaintext: [{path: /spec/replicas, operator: replace, value: 5}]}}",
            "- {targetCluster: {clusterNames: [member2]}, overriders: {plaintext: [{path: /spec/absent/x, operator: add, value: 1}]}}"));
    FLEET.awaitMessage("web-deployment", "member2", "/spec/absent/x");
    FLEET.awaitReplicas("web", "1,-,-");

    FLEET.patch("hub", FleetResources.MEMBERS, "member1", "", "metadata: {labels: {size: large}}");
    FLEET.awaitReplicas("web", "5,-,-");
    assertThat(FLEET.why("deploy", "web").clusters().getFirst().overrides())
        .containsExactly("OverridePolicy " + FLEET.namespace() + "/o");

    FLEET.delete(FleetResources.OVERRIDE_POLICIES, "o");
    FLEET.apply(policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "1,1,-");
  }

  @Test
  void suspensionHoldsBackEditsAndDeletesUntilItIsLifted() {
    String suspended =
        policy(
            "p",
            on("member1, member2"),
            "suspension: {dispatchingOnClusters: {clusterNames: [member2]}}");
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "1,1,-");
    FLEET.apply(suspended);
    eventually(() -> assertThat(FLEET.binding("web-deployment").spec().suspension()).isNotNull());

    FLEET.apply(deployment("web", 2));
    FLEET.awaitMessage("web-deployment", "member2", "suspended");
    FLEET.awaitReplicas("web", "2,1,-");

    FLEET.delete(DEPLOYMENTS, "web");
    FLEET.awaitMessage("web-deployment", "member2", "not removed yet");
    FLEET.awaitReplicas("web", "-,1,-");
    assertThat(FLEET.why("deployment", "web").summary()).startsWith("It is being removed");

    FLEET.apply(policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "-,-,-");
  }

  @Test
  void aPreservedCopyLosesItsMarksAndKeepsItsNamespace() {
    FLEET.apply(
        deployment("web", 1) + policy("p", on("member1"), "preserveResourcesOnDeletion: true"));
    FLEET.awaitReplicas("web", "1,-,-");

    FLEET.delete(NAMESPACES, FLEET.namespace());

    FLEET.awaitHolders(NAMESPACES, FLEET.namespace(), "member1");
    eventually(
        () ->
            assertThat(FLEET.get("member1", NAMESPACES, FLEET.namespace()).labels())
                .doesNotContainKey(Marks.MANAGED));
    assertThat(FLEET.holders(NAMESPACES, FLEET.namespace())).containsExactly("member1");
    KubeObject copy = FLEET.get("member1", DEPLOYMENTS, "web");
    assertThat(copy.labels()).isEmpty();
    assertThat(copy.metadata().path("annotations")).isEmpty();
  }

  @Test
  void dependenciesFollowEveryWorkloadThatNeedsThem() {
    String volume = "volumes: [{name: v, configMap: {name: shared}}]";
    FLEET.apply(
        deployment("a", 1, volume)
            + deployment("b", 1, volume)
            + policyFor(
                "{apiVersion: apps/v1, kind: Deployment, name: a}",
                "a",
                on("member1"),
                "propagateDeps: true",
                "conflictResolution: Overwrite")
            + policyFor(
                "{apiVersion: apps/v1, kind: Deployment, name: b}",
                "b",
                on("member2"),
                "propagateDeps: true")
            + configMap("shared", "a: one"));
    FLEET.awaitHolders(CONFIG_MAPS, "shared", "member1", "member2");
    FLEET.awaitEvent("DependencyPolicyConflict", "Overwrite");
    assertThat(FLEET.why("cm", "shared").clusters().getFirst().reason())
        .isEqualTo("it is needed there by a-deployment");

    FLEET.apply(deployment("a", 1));
    FLEET.awaitHolders(CONFIG_MAPS, "shared", "member2");

    FLEET.delete(DEPLOYMENTS, "b");
    FLEET.awaitHolders(CONFIG_MAPS, "shared");
  }

  @Test
  void aCustomKindReachesEachClusterWhenThatGainsItsApi() {
    String crd =
        """
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: deployments.journey.example}
        spec:
          group: journey.example
          scope: Namespaced
          names: {kind: Deployment, plural: deployments}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
        """;
    String crds =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: deployments.journey.example}";
    Resource custom = Resource.namespaced("journey.example/v1", "Deployment", "deployments");
    FLEET.apply(
        policyFor(
                "{apiVersion: journey.example/v1, kind: Deployment}, {apiVersion: apps/v1, kind: Deployment}",
                "p")
            + deployment("web", 1));
    FLEET.awaitReplicas("web", "1,1,1");

    // Its kind and name are those of the real Deployment, so both want one binding and one Work.
    FLEET.apply(
        crd
            + "---\n{apiVersion: journey.example/v1, kind: Deployment, metadata: {name: web}, spec: {size: 1}}");
    FLEET.awaitEvent("ScheduleBindingFailed", "journey.example/v1");

    FLEET.apply(ofPolicyGroup("ClusterPropagationPolicy", crds, "crds", on("member2")));
    FLEET.awaitHolders(custom, "web", "member2");
    FLEET.apply(ofPolicyGroup("ClusterPropagationPolicy", crds, "crds", on("member2, member3")));
    FLEET.awaitHolders(custom, "web", "member2", "member3");
    eventually(() -> assertThat(FLEET.works()).hasSize(5));

    FLEET.delete(Resource.CRDS, "deployments.journey.example");
    FLEET.awaitHolders(Resource.CRDS, "deployments.journey.example");
    eventually(() -> assertThat(FLEET.works()).hasSize(3));
  }

  @Test
  void aWorkMadeByHandIsDeliveredMendedAndRemoved() {
    Key key = new Key("karmada-es-member1", "by-hand");
    applyWork(key, "first");
    awaitWork(key, "The member has the manifests.");
    Key rival = new Key(key.namespace(), "rival");
    applyWork(rival, "first");
    awaitWork(rival, "belongs to the Work " + key);
    FLEET.hub().delete(WORKS, rival);
    eventually(() -> assertThat(FLEET.hub().get(WORKS, rival)).isEmpty());
    assertThat(FLEET.get("member1", CONFIG_MAPS, "first").annotation(Marks.WORK_NAME))
        .isEqualTo(key.name());

    FLEET.member("member1").delete(CONFIG_MAPS, FLEET.key(CONFIG_MAPS, "first"));
    FLEET.awaitHolders(CONFIG_MAPS, "first", "member1");

    applyWork(key, "second");
    FLEET.awaitHolders(CONFIG_MAPS, "second", "member1");
    FLEET.awaitHolders(CONFIG_MAPS, "first");

    FLEET.hub().delete(WORKS, key);
    FLEET.awaitHolders(CONFIG_MAPS, "second");
    eventually(() -> assertThat(FLEET.hub().get(WORKS, key)).isEmpty());
  }

  private static void applyWork(Key key, String configMap) {
    ObjectNode work = WORKS.blank(key);
    work.putObject("spec")
        .putObject("workload")
        .putArray("manifests")
        .add(CONFIG_MAPS.blank(FLEET.key(CONFIG_MAPS, configMap)));
    // The namespace of an earlier member of this name may still be going.
    await()
        .atMost(Duration.ofSeconds(90))
        .ignoreException(ApiException.class)
        .until(() -> FLEET.hub().apply(WORKS, work) != null);
  }

  private static void awaitWork(Key key, String words) {
    eventually(
        () ->
            assertThat(FLEET.hub().get(WORKS, key).flatMap(work -> Condition.find(work, "Applied")))
                .hasValueSatisfying(applied -> assertThat(applied.message()).contains(words)));
  }

  private static Map<String, String> dataOf(String configMap) {
    return Json.stringMap(FLEET.get("member1", CONFIG_MAPS, configMap).json().path("data"));
  }
}
