package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.hosts.doctor.Rack;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HindrancesTest {
  private static final ClusterSpec SPEC =
      KubeKeyFiles.read(
              List.of(Path.of(System.getProperty("slipway.root"), "cases", "lab-3.yaml")), Map.of())
          .clusters()
          .getFirst()
          .spec();
  private static final Host FIRST = SPEC.hosts().getFirst();
  private static final Task SERVER = task("api-ready", new Task.Work.AwaitServer(FIRST));
  private static final Task DNS = task("dns", new Task.Work.AwaitDns());

  private static final String NO_IMAGE =
      "state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image \"r.example/dns:9\": ErrImagePull: rpc error: code = NotFound desc = failed to resolve reference \"r.example/dns:9\": r.example/dns:9: not found'}}";
  private static final String CRASHES =
      "restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}";
  private static final String PULLS = "state: {waiting: {reason: ContainerCreating}}";

  private static Task task(String id, Task.Work work, String... needs) {
    return new Task(id, "node1", id, List.of(needs), work);
  }

  private static Task change(String... needs) {
    return task(
        "host/node1/control-plane",
        new Task.Work.Converge(FIRST, Item.of("control-plane", "Set up", "false", "true")),
        needs);
  }

  private static List<Diagnoser.Cause> causes(Task waiting, Evidence evidence, Task... others) {
    return new Hindrances(
            SPEC, Stream.concat(Stream.of(waiting), Stream.of(others)).toList(), waiting)
        .in(evidence);
  }

  private static Evidence ended(String program, String words) {
    return new Rack().with("node1", program + " up", program + " down\n " + words).evidence();
  }

  /** A Deployment at revision 2, and a pod of this revision for each of the states. */
  private static Evidence deployment(String name, int revision, String... states) {
    StringBuilder yaml =
        new StringBuilder(
            """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s, namespace: kube-system, annotations: {deployment.kubernetes.io/revision: "2"}}}
        ---
        {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: set, namespace: kube-system, annotations: {deployment.kubernetes.io/revision: "%2$s"},
          ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: %1$s, controller: true}]}}
        """
                .formatted(name, revision));
    for (int i = 0; i < states.length; i++) {
      yaml.append(
          """
          ---
          apiVersion: v1
          kind: Pod
          metadata: {name: pod%s, namespace: kube-system, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: set, controller: true}]}
          spec: {nodeName: node2, containers: [{name: main, image: "r.example/dns:9"}]}
          status: {phase: Pending, containerStatuses: [{name: main, %s}]}
          """
              .formatted(i, states[i]));
    }
    return new Rack()
        .evidence()
        .withListings(
            List.of(
                new Evidence.Listing(
                    "Pod",
                    "",
                    true,
                    Yaml.parseAll(yaml.toString()).stream().map(JsonNode::asObject).toList())));
  }

  @Test
  void refusedSettingsEndAWaitUnlessAStepIsStillToChangeThem() {
    Evidence evidence =
        ended(
            "kube-apiserver",
            "Error: invalid argument \"soon\" for \"--request-timeout\" flag: time: invalid duration \"soon\"");

    assertThat(causes(SERVER, evidence, change()))
        .singleElement()
        .satisfies(
            cause -> {
              assertThat(cause.lasting()).isTrue();
              assertThat(cause.finding().message())
                  .startsWith(
                      "kube-apiserver on node1 refuses its settings: Error: invalid argument \"soon\"");
              assertThat(cause.mendedBy()).containsExactly("host/node1/control-plane");
            });
  }

  @Test
  void aProgramThatEndsForWantOfAnotherIsOnlyShown() {
    Evidence evidence =
        ended(
            "kube-apiserver",
            "E1225 run.go:72] \"command failed\" err=\"dial tcp 10.0.0.1:2379: connect: connection refused\"");

    assertThat(causes(SERVER, evidence))
        .extracting(Diagnoser.Cause::lasting)
        .containsExactly(false);
  }

  @Test
  void silenceAndWhatTheWaitDoesNotNeedAreNoCause() {
    assertThat(causes(SERVER, new Rack().evidence())).isEmpty();
    assertThat(causes(SERVER, ended("kube-scheduler", "Error: unknown flag: --port"))).isEmpty();
    assertThat(causes(DNS, deployment("dashboard", 2, NO_IMAGE))).isEmpty();
  }

  @Test
  void aStoppedUnitEndsAWaitOnlyIfItsHostsTurnIsOver() {
    Task kubelet = task("kubelet-ready", new Task.Work.AwaitKubelet(FIRST));
    Evidence evidence =
        new Rack()
            .with("node1", "kubelet loaded active running", "kubelet loaded inactive dead")
            .evidence();

    assertThat(causes(kubelet, evidence, change()))
        .extracting(Diagnoser.Cause::lasting)
        .containsExactly(true);
    assertThat(causes(kubelet, evidence, change(kubelet.id())))
        .extracting(Diagnoser.Cause::lasting)
        .containsExactly(false);
  }

  private static boolean standsStill(Evidence evidence) {
    return Standstill.holds(
        new Cluster(evidence), Set.of(Ref.of(Kinds.POD, "kube-system", "pod0")));
  }

  @Test
  void currentPodsThatAllLackTheirImageStandStill() {
    Evidence evidence = deployment("coredns", 2, NO_IMAGE, NO_IMAGE);

    assertThat(standsStill(evidence)).isTrue();
    assertThat(causes(DNS, evidence))
        .extracting(cause -> cause.finding().subject())
        .containsExactly("Deployment kube-system/coredns");
  }

  @Test
  void oldPodsRestartsAndSlowPullsDoNot() {
    assertThat(
            List.of(
                deployment("coredns", 1, NO_IMAGE),
                deployment("coredns", 2, CRASHES),
                deployment("coredns", 2, NO_IMAGE, PULLS)))
        .noneMatch(HindrancesTest::standsStill)
        .allMatch(evidence -> causes(DNS, evidence).stream().noneMatch(Diagnoser.Cause::lasting));
  }
}
