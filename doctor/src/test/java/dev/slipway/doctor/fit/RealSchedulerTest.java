package dev.slipway.doctor.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Gives the same random pods to a real kube-scheduler and to {@link Fit}. */
class RealSchedulerTest {
  private static final Server SERVER = Servers.member("scheduling");
  private static final int SCENES = 15;
  private static final int PODS = 10;

  @Test
  void bothFindAPlaceForTheSamePods() {
    try (KubeClient client =
        new KubeClient(
            Endpoint.of(
                SERVER.url(), SERVER.authorityPem(), Credentials.certificate(SERVER.admin())))) {
      List<Dice> scenes =
          IntStream.range(0, SCENES).mapToObj(seed -> new Dice(seed * 7919L)).toList();
      List<KubeObject> nodes = scenes.stream().flatMap(scene -> scene.nodes().stream()).toList();
      nodes.forEach(node -> client.create(Resource.NODES, node.json()));
      awaitScheduler(client);
      Fit fit = new Fit(nodes, List.of(), _ -> Optional.empty());
      Set<Boolean> outcomes = new HashSet<>();
      for (KubeObject pod : scenes.stream().flatMap(scene -> scene.pods(PODS).stream()).toList()) {
        Judgement judgement = fit.judge(pod);
        String node = schedule(client, pod);
        outcomes.add(node.isEmpty());
        if (node.isEmpty()) {
          assertThat(judgement.fitting()).as("%s", pod.json()).isEmpty();
          client.delete(Resource.PODS, pod.key());
        } else {
          assertThat(judgement.at(node)).as("%s on %s", pod.json(), node).isEmpty();
          fit.place(pod, node);
        }
      }
      assertThat(outcomes).hasSize(2);
    }
  }

  /** It learns of nodes in order, so it knows all once it has placed a pod on the last. */
  private static void awaitScheduler(KubeClient client) {
    for (String namespace : List.of("default", "kube-public")) {
      await()
          .atMost(Duration.ofMinutes(3))
          .until(
              () ->
                  client.get(Resource.SERVICE_ACCOUNTS, new Key(namespace, "default")).isPresent());
    }
    List<JsonNode> last =
        Yaml.parseAll(
            """
        {apiVersion: v1, kind: Node, metadata: {name: last, labels: {scene: last}}, status: {allocatable: {pods: "1"}}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: last, namespace: default},
         spec: {nodeSelector: {scene: last}, tolerations: [{operator: Exists}], containers: [{name: main, image: none}]}}
        """);
    client.create(Resource.NODES, last.getFirst().asObject());
    Key pod = client.create(Resource.PODS, last.getLast().asObject()).key();
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> client.get(Resource.PODS, pod).orElseThrow().spec().has("nodeName"));
  }

  /** The node that the scheduler chose, or "" if it found none. */
  private static String schedule(KubeClient client, KubeObject pod) {
    client.create(Resource.PODS, pod.json());
    KubeObject answered =
        await()
            .atMost(Duration.ofMinutes(3))
            .pollInterval(Duration.ofMillis(10))
            .until(
                () -> client.get(Resource.PODS, pod.key()).orElseThrow(),
                now ->
                    Condition.find(now, "PodScheduled")
                        .filter(it -> it.holds() || it.reason().equals("Unschedulable"))
                        .isPresent());
    return Json.text(answered.spec().path("nodeName"));
  }
}
