package dev.slipway.doctor.gather;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
  private static final String VERSION_1 =
      """
      {"format": "doctor-evidence", "version": 1, "data": {
        "taken": "2026-01-01T12:00:00Z", "version": "v1.34.3",
        "served": {"v1": {"Pod": "pods"}}, "unanswered": ["metrics.k8s.io/v1beta1"],
        "listings": [{"kind": "Pod", "namespace": "shop", "complete": true, "items": [
          {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "namespace": "shop"}}]}],
        "logs": [{"namespace": "shop", "pod": "web", "container": "c", "previous": true, "text": "hi"}],
        "exhibits": {"readyz": {"text": "ok"}},
        "gaps": [{"what": "the nodes", "why": "it is so", "fix": "Ask.", "blinding": true}]}}
      """;
  private static final String PODS =
      """
      {"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {"name": "web",
        "namespace": "shop", "creationTimestamp": "2026-01-01T12:00:00Z",
        "deletionTimestamp": "2027-01-01T12:00:00Z"}}]}
      """;
  private static final String LOG =
      """
      ==== START logs for container c of pod shop/web ====
      {"password": "hunter2"}==== END logs for container c of pod shop/web ====
      """;
  private static final List<String> OTHERS =
      List.of(
          "Node",
          "Event",
          "ReplicationController",
          "Service",
          "DaemonSet",
          "Deployment",
          "ReplicaSet");

  @TempDir Path folder;

  @Test
  void theFirstFormatIsReadAndWrittenWithoutLoss() throws IOException {
    Evidence evidence = load(VERSION_1);
    Recording.save(evidence, folder.resolve("plain"));
    Recording.save(evidence, folder.resolve("packed.gz"));

    assertThat(Json.parse(Files.readString(folder.resolve("plain"))))
        .isEqualTo(Json.parse(VERSION_1));
    assertThat(Recording.load(folder.resolve("packed.gz"))).isEqualTo(evidence);
  }

  @Test
  void aDumpIsTheSameInEveryForm() throws IOException {
    List<String> lists = new ArrayList<>();
    OTHERS.forEach(kind -> lists.add("{\"kind\": \"" + kind + "List\", \"items\": null}\n"));
    lists.add(PODS);
    Path tree = Files.createDirectories(folder.resolve("tree/shop/web")).getParent().getParent();
    Files.writeString(tree.resolve("shop/web/logs.txt"), LOG);
    for (int i = 0; i < lists.size(); i++) {
      Files.writeString(tree.resolve(i == 0 ? "nodes.json" : "shop/" + i + ".json"), lists.get(i));
    }
    String json = String.join("", lists) + LOG;
    String yaml =
        lists.stream().map(Json::parse).map(Yaml::write).collect(Collectors.joining("---\n")) + LOG;
    Path windows =
        Files.writeString(folder.resolve("w"), json.replace("\n", "\r\n"), StandardCharsets.UTF_16);

    Evidence evidence = load(json);

    assertThat(List.of(load(yaml), Recording.load(tree), Recording.load(windows)))
        .containsOnly(evidence);
    assertThat(evidence.taken()).isEqualTo("2026-01-01T12:00:00Z");
    assertThat(evidence.logs().getFirst().text()).isEqualTo("{\"password\": \"[hidden]\"}\n");
    Cluster cluster = new Cluster(evidence);
    assertThat(cluster.knows(Kinds.SERVICE, "shop")).isTrue();
    assertThat(cluster.knows(Kinds.SERVICE, "other")).isFalse();
    assertThat(cluster.knows(Kinds.SECRET, "shop")).isFalse();
  }

  @Test
  void aLoneListProvesNoAbsence() throws IOException {
    Cluster cluster = new Cluster(load(PODS));

    assertThat(cluster.pods().all()).hasSize(1);
    assertThat(cluster.knows(Kinds.POD, "shop")).isFalse();
  }

  @Test
  void damageIsNamed() throws IOException {
    Path packed = folder.resolve("cut.gz");
    Recording.save(load(VERSION_1), packed);
    Files.write(packed, Arrays.copyOf(Files.readAllBytes(packed), 100));

    assertThatThrownBy(() -> Recording.load(packed)).hasMessageContaining("cut short");
    assertThatThrownBy(() -> load(VERSION_1.substring(0, 60)))
        .hasMessageContaining("JSON is damaged");
    assertThatThrownBy(() -> load(VERSION_1.replace("\": 1,", "\": 2,")))
        .hasMessageContaining("version 2");
    assertThatThrownBy(() -> load("hello")).hasMessageContaining("neither saved evidence nor");
    assertThatThrownBy(() -> Recording.load(folder.resolve("no")))
        .hasMessageContaining("not exist");
  }

  private Evidence load(String text) throws IOException {
    return Recording.load(Files.writeString(folder.resolve("file"), text));
  }
}
