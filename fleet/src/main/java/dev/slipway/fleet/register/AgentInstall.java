package dev.slipway.fleet.register;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.text.Resources;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The agent's own objects on its cluster. */
public record AgentInstall(KubeClient member) {
  /**
   * Takes the agent and its keys off the cluster, and nothing that it has delivered. Safe to
   * repeat.
   */
  public void remove() {
    objects()
        .reversed()
        .forEach(object -> member.delete(member.discovery().require(object.kind()), object.key()));
    member.delete(Resource.SECRETS, Agents.HOME);
    member.delete(Resource.CONFIG_MAPS, Agents.HOME);
  }

  void makeHome() {
    member.applyIfAbsent(
        Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of(Agents.HOME.namespace())));
  }

  void apply(String image) {
    List<KubeObject> objects = objects();
    objects.getLast().spec().at("/template/spec/containers/0").asObject().put("image", image);
    objects.forEach(object -> member.apply(object.json()));
  }

  /** Of the agent that is installed. */
  public Optional<String> image() {
    return member
        .get(Resource.DEPLOYMENTS, Agents.HOME)
        .map(it -> imageOf(it.spec().path("template")));
  }

  /**
   * Whether the pod is the agent's only one, and of this image. An older one's word proves nothing
   * of a new one.
   */
  boolean runsAs(String pod, String image) {
    List<KubeObject> pods =
        member
            .list(Resource.PODS, Query.in(Agents.HOME.namespace()).where("status.phase!=Failed"))
            .stream()
            .filter(it -> !it.terminating())
            .toList();
    return member
            .get(Resource.DEPLOYMENTS, Agents.HOME)
            .filter(it -> isRolledOut(it) && imageOf(it.spec().path("template")).equals(image))
            .isPresent()
        && pods.stream().anyMatch(it -> it.name().equals(pod));
  }

  /** What keeps its pod from running. */
  List<Diagnoser.Cause> faults() throws InterruptedException {
    Set<String> home = Set.of(Agents.HOME.namespace());
    return Doctor.general()
        .diagnose(new Collector(member).glance(home, List.of()))
        .about(ref -> home.contains(ref.namespace()))
        .verdicts()
        .stream()
        .map(AgentInstall::reworded)
        .toList();
  }

  /** The doctor would send the user to a manifest that is not theirs. */
  private static Diagnoser.Cause reworded(Diagnosis.Verdict verdict) {
    Finding found = verdict.finding();
    Finding shown =
        found.code().matches("image-(not-found|name-invalid)")
            ? Finding.error(
                    found.code(),
                    found.subject(),
                    found.message(),
                    "Publish the image with `slipway image push`, or correct --image, and register again.")
                .withEvidence(found.evidence())
            : found;
    return new Diagnosis.Verdict(shown, verdict.lasting(), verdict.involved()).inWait();
  }

  private static boolean isRolledOut(KubeObject deployment) {
    JsonNode status = deployment.status();
    return Json.number(status.path("observedGeneration")) >= deployment.generation()
        && Stream.of("replicas", "updatedReplicas", "availableReplicas")
            .allMatch(field -> Json.number(status.path(field)) == 1);
  }

  private static String imageOf(JsonNode pod) {
    return Json.text(pod.at("/spec/containers/0/image"));
  }

  private static List<KubeObject> objects() {
    return Yaml.parseAll(Resources.text(AgentInstall.class, "agent.yaml")).stream()
        .map(document -> new KubeObject(document.asObject()))
        .toList();
  }
}
