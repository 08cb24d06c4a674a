package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.rollout.Phase;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.steer.Steering;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The rollout of a test's Deployment "web". Its images on the three members are written "2,1,-".
 */
record Web(Fleet fleet) {
  static String imageOf(KubeObject deployment) {
    return Json.text(deployment.spec().at("/template/spec/containers/0/image")).replace("app:", "");
  }

  Steering steering() {
    return new Steering(fleet.hub(), "deploy", fleet.namespace(), "web");
  }

  /** Waits for the images, and has all copies become healthy. */
  void settle(String images) {
    awaitImages(images);
    fleet.holders(DEPLOYMENTS, "web").forEach(member -> fleet.report(member, "web", true));
    awaitPhase(Phase.COMPLETE);
  }

  void awaitPhase(Phase phase) {
    eventually(
        () ->
            assertThat(
                    RolloutReport.of(fleet.binding("web-deployment"), List.of())
                        .map(RolloutReport::phase))
                .contains(phase));
    fleet.awaitCondition("web-deployment", "RolledOut", phase.toString());
  }

  void awaitImages(String expected) {
    eventually(() -> assertThat(images()).isEqualTo(expected));
  }

  String images() {
    return Fleet.MEMBERS.stream()
        .map(
            member ->
                fleet
                    .member(member)
                    .get(DEPLOYMENTS, fleet.key(DEPLOYMENTS, "web"))
                    .map(Web::imageOf)
                    .orElse("-"))
        .collect(Collectors.joining(","));
  }
}
