package dev.slipway.kube.helm;

import static dev.slipway.kube.Fixtures.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.kube.Fixtures;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class HelmTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Resource JOBS = Resource.namespaced("batch/v1", "Job", "jobs");

  /** No controller runs here, so the hook never ends and holds Helm in mid-operation. */
  private static final String TEMPLATE =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: {{ .Values.name | default "greeting" | quote }}}
      data: {value: {{ .Values.text | default "hello" | toJson }}}
      {{- if .Values.hang }}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: hang
        annotations: {helm.sh/hook: "post-install,post-upgrade"}
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: none, image: none.invalid/none}]}
      {{- end }}
      """;

  @TempDir Path folder;
  private final Helm helm = new Helm(Servers.helm());

  @Test
  void installsAndUpgradesWithJustTheGivenValues() throws Exception {
    String text = "on: \"$(x)\", {{ y }}\n雪";
    ObjectNode values =
        Json.object()
            .put("text", text)
            .put("big", 8_000_000_000L)
            .put("off", false)
            .put("blank", "");
    values.putArray("none");
    Release first = release("helm-plain", "1.0.0", values);
    assertThat(Revision.latest(CLIENT, first.key())).isEmpty();

    install(first);

    assertThat(Fixtures.dataOf(greeting(first))).isEqualTo(text);
    assertRuns(first, "1.0.0");

    Release second = release("helm-plain", "1.0.1", Json.object());
    install(second);

    assertThat(Fixtures.dataOf(greeting(second))).isEqualTo("hello");
    assertRuns(second, "1.0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"install", "upgrade"})
  void aKilledRunIsFinishedWithoutRemovingAnything(String operation) throws Exception {
    String namespace = "helm-killed-" + operation;
    Release wanted = release(namespace, "1.0.0", Json.object().put("text", "at last"));
    if (operation.equals("upgrade")) {
      install(release(namespace, "1.0.0", Json.object()));
    }
    Release hanging = release(namespace, "1.0.0", Json.object().put("hang", true));
    CompletableFuture<Exception> end = new CompletableFuture<>();
    Thread run =
        Thread.startVirtualThread(
            () -> {
              try {
                install(hanging);
              } catch (InterruptedException | RuntimeException e) {
                end.complete(e);
              }
            });
    try {
      await()
          .atMost(PATIENCE)
          .until(() -> CLIENT.get(JOBS, new Key(namespace, "hang")).isPresent());
    } finally {
      run.interrupt();
    }
    assertThat(end).succeedsWithin(PATIENCE).isInstanceOf(InterruptedException.class);
    assertThat(latest(wanted).status()).isEqualTo("pending-" + operation);
    String uid = greeting(wanted).uid();

    install(wanted);

    assertRuns(wanted, "1.0.0");
    assertThat(Fixtures.dataOf(greeting(wanted))).isEqualTo("at last");
    assertThat(greeting(wanted).uid()).isEqualTo(uid);
  }

  @Test
  void aRefusalComesInHelmsWordsAndTheNextRunMendsIt() throws Exception {
    Release bad = release("helm-refused", "1.0.0", Json.object().put("name", "No_Name"));

    Finding finding = findingOf(() -> install(bad));

    assertThat(finding.code()).isEqualTo("helm-failed");
    assertThat(finding.message())
        .startsWith("Helm could not install helm-refused/tiny: ")
        .contains("\"No_Name\" is invalid");
    assertThat(latest(bad).status()).isEqualTo("failed");

    install(release("helm-refused", "1.0.0", Json.object()));
    assertThat(Fixtures.dataOf(greeting(bad))).isEqualTo("hello");
  }

  @Test
  void anObjectOfAnothersIsNotTakenOver() throws Exception {
    Release release = release(Fixtures.namespace("helm-foreign"), "1.0.0", Json.object());
    CLIENT.create(
        Resource.CONFIG_MAPS,
        Fixtures.configMap(new Key(release.namespace(), "greeting"), "theirs"));

    assertThat(findingOf(() -> install(release)).fix())
        .startsWith("That object was installed in another way.");
    assertThat(Fixtures.dataOf(greeting(release))).isEqualTo("theirs");
  }

  @Test
  void aDamagedRecordIsNamed() throws Exception {
    Release release = release(Fixtures.namespace("helm-damaged"), "1.0.0", Json.object());
    ObjectNode secret =
        Resource.SECRETS.blank(new Key(release.namespace(), "sh.helm.release.v1.tiny.v1"));
    secret
        .withObject("/metadata/labels")
        .put("owner", "helm")
        .put("name", "tiny")
        .put("version", "1")
        .put("status", "deployed");
    CLIENT.create(Resource.SECRETS, secret);

    assertThat(findingOf(() -> latest(release).content()).code()).isEqualTo("helm-record-damaged");
  }

  @Test
  void rendersWithoutACluster() throws Exception {
    Release release = release("helm-rendered", "1.0.0", Json.object().put("text", "dry"));

    assertThat(helm.render(release, "1.34.3", List.of()).objects())
        .map(object -> Json.text(object.json().at("/data/value")))
        .containsExactly("dry");
    assertThat(
            findingOf(() -> new Helm(folder.resolve("absent")).render(release, "1.34.3", List.of()))
                .code())
        .isEqualTo("helm-unusable");
  }

  @Test
  void theKubeconfigIsPrivateAndGoesWithTheRun() throws Exception {
    Path kubeconfig;
    try (Workspace workspace = new Workspace()) {
      kubeconfig =
          Path.of(workspace.run(List.of("printenv", "KUBECONFIG"), "a key", "").output().strip());

      assertThat(kubeconfig).hasContent("a key");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(kubeconfig)))
          .isEqualTo("rw-------");
    }
    assertThat(kubeconfig.getParent()).doesNotExist();
  }

  private Release release(String namespace, String version, ObjectNode values) throws IOException {
    Path chart = folder.resolve(version);
    Files.writeString(
        Files.createDirectories(chart.resolve("templates")).resolve("all.yaml"), TEMPLATE);
    Files.writeString(
        chart.resolve("Chart.yaml"), "{apiVersion: v2, name: tiny, version: " + version + "}");
    return new Release("tiny", namespace, chart, values);
  }

  private void install(Release release) throws InterruptedException {
    CLIENT.apply(Resource.NAMESPACES.blank(Key.of(release.namespace())));
    helm.upgrade(CLIENT, release, Map.of(), false);
  }

  private static void assertRuns(Release release, String version) {
    Revision revision = latest(release);
    assertThat(revision.status()).isEqualTo("deployed");
    assertThat(revision.content().chartVersion()).isEqualTo(version);
    assertThat(Json.canonical(revision.content().values()))
        .isEqualTo(Json.canonical(release.values()));
  }

  private static Revision latest(Release release) {
    return Revision.latest(CLIENT, release.key()).orElseThrow();
  }

  private static KubeObject greeting(Release release) {
    return CLIENT.get(Resource.CONFIG_MAPS, new Key(release.namespace(), "greeting")).orElseThrow();
  }

  private static Finding findingOf(Executable action) {
    return Assertions.assertThrows(Failure.class, action).findings().getFirst();
  }
}
