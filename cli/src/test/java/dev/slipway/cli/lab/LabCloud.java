package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A cluster from cases/aws-one-worker.yaml in the lab's AWS account, and a hand in that account.
 */
final class LabCloud implements BeforeEachCallback, TestExecutionExceptionHandler {
  static final String NAME = "demo.k8s.local";
  static final String STORE = "/example-state-store/_slipway/" + NAME + "/";
  static final String CONTROL_PLANE = "control-plane-us-east-1a";
  static final String WORKERS = "nodes-us-east-1a";

  private static final Duration PATIENCE = Duration.ofMinutes(20);
  private static final String ENDPOINT = "http://10.77.0.1:4566";
  private static final String[] ACCEPT = {"--accept", "bridge-on-aws"};

  /** The lab's version, images and network plugin, and the limits of a shared kernel and disk. */
  private static final String FOR_THE_LAB =
      """
      kubernetesVersion: 1.34.3
      networking: {bridge: {}}
      assets: {containerRegistry: "10.77.0.1:5000"}
      containerd: {registryMirrors: {"10.77.0.1:5000": ["http://10.77.0.1:5000"]}}
      kubeProxy: {conntrackMaxPerCore: 0}
      kubelet:
        anonymousAuth: false
        evictionHard: nodefs.available<0%,imagefs.available<0%
        imageGCHighThresholdPercent: 100
      """;

  private final Lab lab;

  /** The Cluster, the control plane's group and the workers', for a test to change. */
  final List<JsonNode> documents = new ArrayList<>();

  LabCloud(Lab lab) {
    this.lab = lab;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    lab.lab("aws");
    Map.of(
            "AWS_ENDPOINT_URL",
            ENDPOINT,
            "AWS_REGION",
            "us-east-1",
            "AWS_ACCESS_KEY_ID",
            "operator",
            "AWS_SECRET_ACCESS_KEY",
            "operator",
            "AWS_EC2_METADATA_DISABLED",
            "true")
        .forEach(lab::set);
    s3("PUT", "/example-state-store");
    s3("PUT", "/example-oidc-store");
    documents.addAll(Yaml.parseAll(Lab.caseFile("aws-one-worker.yaml")));
    documents.getFirst().withObject("/spec").setAll((ObjectNode) Yaml.parse(FOR_THE_LAB));
    // The lab has no images of these.
    for (String addon : List.of("cloud-controller", "ebs-csi", "termination-handler")) {
      documents
          .getFirst()
          .withObject("/metadata/annotations")
          .put("addons.slipway.dev/" + addon, "off");
    }
    documents.stream().skip(1).forEach(group -> group.withObject("/spec").put("image", "lab"));
  }

  /** The lab is gone by the time that anyone reads of a failure. */
  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable failure)
      throws Throwable {
    throw new AssertionError(
        failure + "\n" + Exited.run(lab.program("lab", "aws-logs"), "").out(), failure);
  }

  /** Runs a command on the file that must succeed, and returns the ids of its changes. */
  List<String> run(String command, String... more) throws IOException {
    Exited result = Exited.run(lab.command(command, file(), accepting(more)), "", PATIENCE);
    return Lab.values(Json.parse(result.successfully()).path("changes"), "id");
  }

  List<JsonNode> errorsOf(String command, String... more) throws IOException {
    Exited result = Exited.run(lab.command(command, file(), accepting(more)), "", PATIENCE);
    return Lab.errorsIn(result);
  }

  /** Runs a kops command on the file, as the store's manifests. */
  Exited kops(String line) {
    List<String> cluster = List.of("--state", "s3://example-state-store", "--name", NAME);
    ProcessBuilder store = lab.slipway(accepting("kops", "replace", "--force", "-f", "-"));
    store.command().addAll(cluster);
    Exited.run(store, file()).successfully();
    ProcessBuilder command = lab.slipway(("kops " + line).split(" "));
    command.command().addAll(cluster);
    return Exited.run(command, "", PATIENCE);
  }

  String kubectl(String... arguments) throws IOException {
    return lab.kubectl(NAME, arguments).successfully();
  }

  /** The ids of a group's running instances. */
  List<String> instances(String group) {
    return found(
        ec2(
            "DescribeInstances",
            "Filter.1.Name=tag:kops.k8s.io/instancegroup",
            "Filter.1.Value.1=" + group,
            "Filter.2.Name=instance-state-name",
            "Filter.2.Value.1=running"),
        "instanceId");
  }

  String instance(String group) {
    return instances(group).getFirst();
  }

  /** Runs a script as root on a group's instance. */
  String on(String group, String script) {
    return lab.on(Integer.parseInt(lab.lab("host", instance(group))), script);
  }

  /** Its group launches another. */
  void terminate(String group) {
    ec2("TerminateInstances", "InstanceId.1=" + instance(group));
  }

  /** Terminates a member's instance and deletes its volume, as when a zone loses both. */
  void destroy(String group, String member) {
    String volume =
        found(
                ec2(
                    "DescribeVolumes",
                    "Filter.1.Name=tag:Name",
                    "Filter.1.Value.1=" + member + ".etcd-main." + NAME),
                "volumeId")
            .getFirst();
    String instance = instance(group);
    ec2("DetachVolume", "VolumeId=" + volume, "InstanceId=" + instance);
    ec2("DeleteVolume", "VolumeId=" + volume);
    ec2("TerminateInstances", "InstanceId.1=" + instance);
  }

  /** Until the Nodes are exactly the groups' instances, all Ready and labelled with their group. */
  void awaitNodes(String... groups) {
    eventually(
        () -> {
          List<String> wanted =
              Stream.of(groups)
                  .flatMap(group -> instances(group).stream().map(id -> id + " " + group + " True"))
                  .toList();
          assertThat(wanted).hasSizeGreaterThanOrEqualTo(groups.length);
          assertThat(
                  kubectl(
                          "get",
                          "nodes",
                          "-o",
                          "jsonpath={range .items[*]}{.metadata.name} {.metadata.labels.kops\\.k8s\\.io/instancegroup} {.status.conditions[?(@.type=='Ready')].status}{'\\n'}{end}")
                      .lines())
              .containsExactlyInAnyOrderElementsOf(wanted);
        });
  }

  /** Until a control plane's report holds this text. */
  void awaitReport(String group, String text) {
    eventually(
        () ->
            assertThat(s3("GET", STORE + "status/control-plane/" + instance(group)))
                .contains(text));
  }

  /** Asks for the newest snapshot to be restored, as docs/aws-nodes.md says. */
  void requestRestore() {
    String newest =
        keys("example-state-store").stream()
            .filter(key -> key.contains("/snapshots/"))
            .toList()
            .getLast();
    s3(
        "PUT",
        STORE + "etcd/restore",
        "--header",
        "x-amz-copy-source: /example-state-store/" + newest);
  }

  String joinToken() {
    return s3("GET", STORE + "join/token");
  }

  List<String> keys(String bucket) {
    return found(s3("GET", "/" + bucket + "?list-type=2"), "Key");
  }

  String ec2(String action, String... parameters) {
    Stream<String> form =
        Stream.concat(Stream.of("Action=" + action, "Version=2016-11-15"), Stream.of(parameters));
    return call(
        "ec2",
        "POST",
        "/",
        form.flatMap(pair -> Stream.of("--data-urlencode", pair)).toArray(String[]::new));
  }

  static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(8))
        .pollInterval(Duration.ofSeconds(4))
        .pollDelay(Duration.ZERO)
        .ignoreExceptions()
        .untilAsserted(assertion);
  }

  private String s3(String method, String path, String... options) {
    return call("s3", method, path, options);
  }

  /** moto reads from the login only which service is meant. */
  private String call(String service, String method, String path, String... options) {
    ProcessBuilder curl =
        lab.program(
            "lab",
            "run",
            "curl",
            "--silent",
            "--show-error",
            "--fail-with-body",
            "--request",
            method,
            "--header",
            "Authorization: AWS4-HMAC-SHA256 Credential=operator/20200101/us-east-1/"
                + service
                + "/aws4_request",
            ENDPOINT + path);
    curl.command().addAll(List.of(options));
    return Exited.run(curl, "").successfully();
  }

  private String file() {
    return documents.stream().map(Yaml::write).collect(Collectors.joining("---\n"));
  }

  private static String[] accepting(String... more) {
    return Stream.concat(Stream.of(more), Stream.of(ACCEPT)).toArray(String[]::new);
  }

  private static List<String> found(String xml, String element) {
    return Pattern.compile("<" + element + ">([^<]+)")
        .matcher(xml)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }
}
