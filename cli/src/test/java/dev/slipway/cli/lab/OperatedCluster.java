package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.testing.Exited;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A lab cluster with the operator in it, as its user and its mishaps reach it. */
final class OperatedCluster {
  private static final String OPERATOR = "slipway-system";

  private final Lab lab;
  private final Path kubeconfig;
  private final RandomGenerator random;
  private int kills;

  OperatedCluster(Lab lab, Path kubeconfig, RandomGenerator random) {
    this.lab = lab;
    this.kubeconfig = kubeconfig;
    this.random = random;
  }

  /** The words hold no spaces. */
  String kubectl(String words, String... more) {
    return run("1.34.3/bin/kubectl", words, more).successfully().strip();
  }

  Exited helm(String words) {
    return run("tools/bin/helm", words);
  }

  private Exited run(String tool, String words, String... more) {
    ProcessBuilder program =
        lab.program("lab", "run", lab.cache().resolve("conda/" + tool), "--kubeconfig", kubeconfig);
    program.command().addAll(List.of(words.split(" ")));
    program.command().addAll(List.of(more));
    return Exited.run(program, "");
  }

  JsonNode get(String what) {
    return Json.parse(kubectl("get -o json " + what));
  }

  boolean has(String what) {
    return !kubectl("get --ignore-not-found -o name " + what).isEmpty();
  }

  JsonNode configuration() {
    return get("cc ks-installer -n kubesphere-system");
  }

  void patch(String spec) {
    kubectl(
        "patch cc ks-installer -n kubesphere-system --type merge -p",
        Yaml.parse("{spec: {" + spec + "}}").toString());
  }

  /** Waits until the operator says this of the spec as it now is, and returns the status. */
  JsonNode awaitReady(String reason) {
    return await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(1))
        .until(
            this::configuration,
            object ->
                Json.text(object.at("/status/conditions/0/reason")).matches(reason)
                    && object
                        .at("/status/observedGeneration")
                        .equals(object.at("/metadata/generation")))
        .path("status");
  }

  void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofSeconds(1))
        .ignoreExceptions()
        .untilAsserted(assertion);
  }

  /**
   * Kills the operator at a random moment of the next few seconds. Every third time its pod is
   * deleted instead, which also ends the kubelet's growing pause before a restart.
   */
  void killSoon() {
    await()
        .pollDelay(Duration.ofMillis(300 + random.nextInt(3500)))
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofMinutes(5))
        .until(this::kill);
  }

  private boolean kill() {
    JsonNode pods = get("pods -n " + OPERATOR).path("items");
    JsonNode container = pods.at("/0/status/containerStatuses/0");
    if (pods.size() != 1 || !container.path("state").has("running")) {
      return false;
    }
    if (++kills % 3 == 0) {
      kubectl("delete pod -n " + OPERATOR, Json.text(pods.at("/0/metadata/name")));
    } else {
      int host = Integer.parseInt(Json.text(pods.at("/0/spec/nodeName")).replace("node", ""));
      String id = Json.text(container.path("containerID")).replace("containerd://", "");
      lab.on(host, "ctr -n k8s.io task kill -s SIGKILL " + id);
      eventually(
          () ->
              assertThat(
                      get("pods -n " + OPERATOR)
                          .at(
                              "/items/0/status/containerStatuses/0/lastState/terminated/containerID"))
                  .isEqualTo(container.path("containerID")));
    }
    return true;
  }

  String log() {
    return kubectl("logs deployment/slipway-operator -n " + OPERATOR);
  }

  JsonNode latestRecord(String namespace) {
    return Json.items(get("secrets -l owner=helm -n " + namespace).path("items"))
        .max(Comparator.comparingInt(OperatedCluster::revisionOf))
        .orElseThrow();
  }

  static int revisionOf(JsonNode record) {
    return Integer.parseInt(Json.text(record.at("/metadata/labels/version")));
  }

  /** Leaves the namespace's release as a Helm does that dies in an upgrade. */
  void leavePending(String namespace) throws IOException {
    JsonNode record = latestRecord(namespace);
    Base64.Decoder base64 = Base64.getDecoder();
    byte[] packed = base64.decode(base64.decode(Json.text(record.at("/data/release"))));
    ObjectNode release;
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      release = Json.parse(in.readAllBytes()).asObject();
    }
    release.withObjectProperty("info").put("status", "pending-upgrade");
    ByteArrayOutputStream changed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(changed)) {
      out.write(Json.bytes(release));
    }
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/labels").put("status", "pending-upgrade");
    patch
        .putObject("stringData")
        .put("release", Base64.getEncoder().encodeToString(changed.toByteArray()));
    kubectl(
        "patch secret --type merge -n " + namespace,
        Json.text(record.at("/metadata/name")),
        "-p",
        patch.toString());
  }
}
