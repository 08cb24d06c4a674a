package dev.slipway.fleet.journey;

import static dev.slipway.fleet.api.FleetResources.BINDINGS;
import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nothing is lost or left behind while a member, the controllers or an API is away. */
class AbsenceTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  @Test
  void aTemplateThatIsMadeAnewDoesNotWaitForAMemberThatIsAway() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member2")));
    FLEET.awaitReplicas("web", "1,1,-");
    try {
      FLEET.patch(
          "hub", FleetResources.MEMBERS, "member2", "", "spec: {secretRef: {name: absent}}");
      FLEET.awaitMessage("web-deployment", "member2", "does not exist");
      FLEET.delete(DEPLOYMENTS, "web");
      FLEET.awaitReplicas("web", "-,1,-");

      FLEET.apply(policy("p", on("member1")) + deployment("web", 2));
      FLEET.awaitReplicas("web", "2,1,-");
    } finally {
      FLEET.join("member2");
    }
    FLEET.awaitReplicas("web", "2,-,-");
    assertThat(FLEET.get("hub", DEPLOYMENTS, "web").annotation("slipway.dev/leftovers")).isEmpty();
  }

  @Test
  void aPolicyThatAsksToPreserveIsHeardThoughTheTemplateIsGoneAlready()
      throws InterruptedException {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1")));
    FLEET.awaitReplicas("web", "1,-,-");

    FLEET.stopControllers();
    FLEET.apply(policy("p", on("member1"), "preserveResourcesOnDeletion: true"));
    FLEET.delete(DEPLOYMENTS, "web");
    FLEET.startControllers();

    awaitNoBinding("web-deployment");
    assertThat(FLEET.get("member1", DEPLOYMENTS, "web").labels()).isEmpty();
  }

  @Test
  void aClusterThatAnotherSchedulerDropsWhileTheHubIsDownLosesItsCopy()
      throws InterruptedException {
    FLEET.apply(deployment("web", 1) + policy("p", "schedulerName: other"));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedFailed");
    FLEET.patch("hub", BINDINGS, "web-deployment", "", "spec: {clusters: [{name: member1}]}");
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");

    FLEET.stopControllers();
    FLEET.patch("hub", BINDINGS, "web-deployment", "", "spec: {clusters: [{name: member2}]}");
    FLEET.startControllers();

    FLEET.awaitReplicas("web", "-,1,-");
  }

  @Test
  void copiesOutliveTheirApiVersionAndStillGoWithTheirBinding() {
    Resource widgets = Resource.namespaced("absence.example/v2", "Widget", "widgets");
    Key definition = Key.of("widgets.absence.example");
    try {
      FLEET.applyTo("member1", widgetsServing(true));
      FLEET.apply(
          widgetsServing(true)
              + "---\n{apiVersion: absence.example/v1, kind: Widget, metadata: {name: w}}\n"
              + policyFor("{apiVersion: absence.example/v1, kind: Widget}", "p", on("member1")));
      FLEET.awaitCondition("w-widget", "FullyApplied", "FullyAppliedSuccess");

      // The garbage collector may take an owner in a version that was just dropped for a deleted
      // one.
      FLEET.patch("hub", BINDINGS, "w-widget", "", "metadata: {ownerReferences: null}");
      FLEET.applyTo("member1", widgetsServing(false));
      FLEET.awaitMessage("w-widget", "member1", "does not serve");
      FLEET.apply(widgetsServing(false));
      FLEET.awaitEvent("KindNotServed", "the copies stay as they are");
      assertThat(FLEET.holders(widgets, "w")).containsExactly("member1");

      FLEET.delete(BINDINGS, "w-widget");
      awaitNoBinding("w-widget");
      assertThat(FLEET.holders(widgets, "w")).isEmpty();
    } finally {
      FLEET.member("member1").delete(Resource.CRDS, definition);
    }
  }

  private static String widgetsServing(boolean firstVersion) {
    return """
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.absence.example}
        spec:
          group: absence.example
          scope: Namespaced
          names: {kind: Widget, plural: widgets}
          versions:
          - {name: v1, served: %s, storage: false, schema: {openAPIV3Schema: {type: object}}}
          - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        """
        .formatted(firstVersion);
  }

  private static void awaitNoBinding(String name) {
    eventually(() -> assertThat(FLEET.hub().get(BINDINGS, FLEET.key(BINDINGS, name))).isEmpty());
  }
}
