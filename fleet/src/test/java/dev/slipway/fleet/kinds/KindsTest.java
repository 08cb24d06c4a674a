package dev.slipway.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.api.work.ReplicaRequirements;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class KindsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Deployment | spec: {replicas: 0} | 0
          StatefulSet | spec: {replicas: null} | 1
          ReplicaSet | {} | 2
          Job | spec: {parallelism: 5, completions: 3} | 3
          Job | spec: {parallelism: 5} | 5
          Pod | {} | 1
          DaemonSet | {} | -1
          CronJob | {} | -1
          Deployment | apiVersion: example.com/v1 | -1
          """)
  void countsReplicas(String kind, String patch, int replicas) {
    KubeObject template = Samples.object(kind, patch);
    assertThat(Samples.rules(template).replicas(template).orElse(-1)).isEqualTo(replicas);
  }

  @Test
  void requirementsHoldRequestsAndNodeClaims() {
    KubeObject pod =
        Samples.object(
            "Pod",
            """
            metadata: {namespace: shop}
            spec:
              priorityClassName: high
              nodeSelector: {disk: ssd}
              containers: [{resources: {requests: {cpu: 250m}}}, {resources: {limits: {cpu: 1, memory: 1Gi}}}]
            """);
    assertThat(Samples.rules(pod).requirements(pod))
        .contains(
            new ReplicaRequirements(
                Map.of("cpu", "1250m", "memory", "1Gi"),
                new ReplicaRequirements.NodeClaim(Map.of("disk", "ssd"), null, List.of()),
                "shop",
                "high"));
    KubeObject modest = Samples.object("Deployment", "{}");
    assertThat(Samples.rules(modest).requirements(modest)).isEmpty();
  }

  @Property(seed = "1", tries = 300)
  void aJobsCompletionsAreSplitExactlyAndInProportion(
      @ForAll @Size(min = 1, max = 8) List<@IntRange(max = 1000) Integer> shares,
      @ForAll @IntRange(max = 2_000_000_000) int spare) {
    List<Target> targets =
        IntStream.range(0, shares.size())
            .mapToObj(i -> new Target("m" + i, shares.get(i)))
            .toList();
    int parallelism = shares.stream().mapToInt(Integer::intValue).sum();
    int completions = parallelism + spare;
    long sum = 0;
    for (Target target : targets) {
      ObjectNode job = Json.object();
      job.putObject("spec").put("completions", completions);
      Kinds.of(new Kind("batch/v1", "Job")).assign(job, target.name(), targets.reversed());
      long own = Json.number(job.at("/spec/completions"));
      assertThat(Json.number(job.at("/spec/parallelism"))).isEqualTo(target.replicas());
      assertThat(own).isGreaterThanOrEqualTo(target.replicas());
      assertThat(Math.abs(own * parallelism - (long) completions * target.replicas()))
          .isLessThan(Math.max(parallelism, 1));
      sum += own;
    }
    assertThat(sum).isEqualTo(completions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Deployment | status: {updatedReplicas: 2, availableReplicas: 2} | HEALTHY
          Deployment | {metadata: {generation: 2}, status: {observedGeneration: 1, updatedReplicas: 2, availableReplicas: 2}} | UNHEALTHY
          Deployment | status: {updatedReplicas: 1, availableReplicas: 2} | UNHEALTHY
          StatefulSet | status: {updatedReplicas: 1, availableReplicas: 2} | UNHEALTHY
          StatefulSet | {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}, status: {updatedReplicas: 1, availableReplicas: 2}} | HEALTHY
          StatefulSet | {spec: {updateStrategy: {type: OnDelete}}, status: {availableReplicas: 2}} | HEALTHY
          DaemonSet | status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1} | UNHEALTHY
          ReplicaSet | status: {availableReplicas: 2} | HEALTHY
          Service | {} | HEALTHY
          Service | spec: {type: LoadBalancer} | UNHEALTHY
          Ingress | status: {loadBalancer: {ingress: [{hostname: a}]}} | HEALTHY
          Pod | status: {phase: Running} | UNHEALTHY
          Pod | status: {phase: Running, conditions: [{type: Ready, status: 'True'}]} | HEALTHY
          Pod | status: {phase: Succeeded} | HEALTHY
          PersistentVolumeClaim | status: {phase: Pending} | UNHEALTHY
          PodDisruptionBudget | status: {currentHealthy: 1, desiredHealthy: 2} | UNHEALTHY
          Job | {} | HEALTHY
          Widget | {} | HEALTHY
          """)
  void judgesHealth(String kind, String patch, Health health) {
    KubeObject copy = Samples.object(kind, patch);
    assertThat(Samples.rules(copy).health(copy)).isEqualTo(health);
  }

  @Test
  void aServiceKeepsItsNodePortsAndChosenFamiliesButNotTheHubsAddresses() {
    ObjectNode service =
        Samples.tree(
            "spec: {clusterIP: a, clusterIPs: [a], ipFamilies: [IPv4], ipFamilyPolicy: SingleStack,"
                + " healthCheckNodePort: 30001, ports: [{nodePort: 30000}]}");
    Interpreter rules = Kinds.of(Resource.SERVICES.kind());
    rules.strip(service);
    rules.retain(service, Samples.object("Service", "spec: {healthCheckNodePort: 30002}"));
    assertThat((Object) service)
        .isEqualTo(Samples.tree("spec: {healthCheckNodePort: 30002, ports: [{nodePort: 30000}]}"));

    ObjectNode chosen = Samples.tree("spec: {clusterIP: None, ipFamilies: [IPv6]}");
    rules.strip(chosen);
    assertThat(chosen.path("spec")).hasSize(2);
  }

  @Test
  void generatedTokensAndTheTimeToLiveStayOnTheHub() {
    ObjectNode account =
        Samples.tree("{metadata: {name: a}, secrets: [{name: a-token-x}, {name: b}]}");
    Kinds.of(Resource.SERVICE_ACCOUNTS.kind()).strip(account);
    assertThat(account.path("secrets").toString()).isEqualTo("[{\"name\":\"b\"}]");

    KubeObject job = Samples.object("Job", "spec: {ttlSecondsAfterFinished: 1}");
    Samples.rules(job).strip(job.json());
    assertThat(job).isEqualTo(Samples.object("Job", "{}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"})
  void findsEveryReferenceOfAPod(String kind) {
    KubeObject template = Samples.object(kind, "metadata: {namespace: shop}");
    Samples.merged(
        (ObjectNode) template.json().at(Samples.rules(template).podSpecPath().orElseThrow()),
        Samples.tree(
            """
            serviceAccountName: runner
            serviceAccount: runner
            imagePullSecrets: [{name: s1}, {}]
            initContainers: [{envFrom: [{configMapRef: {name: c1}}, {secretRef: {name: s2}}]}]
            containers:
            - env:
              - valueFrom: {configMapKeyRef: {name: c2}}
              - valueFrom: {secretKeyRef: {name: s3}}
              - valueFrom: {secretKeyRef: {name: s1}}
            volumes:
            - configMap: {name: c3}
            - configMap: {name: kube-root-ca.crt}
            - secret: {secretName: s4}
            - projected: {sources: [{configMap: {name: c4}}, {secret: {name: s5}}]}
            - azureFile: {secretName: s6}
            - csi: {nodePublishSecretRef: {name: s7}}
            - rbd: {secretRef: {name: s8}}
            - persistentVolumeClaim: {claimName: data}
            """));
    List<Dependency> found = Samples.rules(template).dependencies(template);
    assertThat(found)
        .extracting(Dependency::name)
        .containsExactly("c1 c2 c3 c4 data s1 s2 s3 s4 s5 s6 s7 s8 runner".split(" "));
    assertThat(found.getLast()).isEqualTo(new Dependency("v1", "ServiceAccount", "shop", "runner"));
  }

  @Test
  void theDefaultAccountAndClaimsThatATemplateReplacesAreNoDependencies() {
    KubeObject set =
        Samples.object(
            "StatefulSet",
            """
            spec:
              volumeClaimTemplates: [{metadata: {name: data}}]
              template:
                spec:
                  serviceAccountName: default
                  volumes: [{name: data, persistentVolumeClaim: {claimName: unused}}]
            """);
    assertThat(Samples.rules(set).dependencies(set)).isEmpty();
  }

  @Test
  void anIngressNeedsItsCertificates() {
    KubeObject ingress =
        Samples.object(
            "Ingress", "spec: {tls: [{secretName: b}, {}, {secretName: a}, {secretName: b}]}");
    assertThat(Samples.rules(ingress).dependencies(ingress))
        .extracting(Dependency::servedKind, Dependency::name)
        .map(tuple -> tuple.toList().toString())
        .containsExactly("[v1 Secret, a]", "[v1 Secret, b]");
  }

  @Test
  void aCustomKindShowsItsOnlyMembersStatusInTheTemplatesGenerations() {
    KubeObject widget = Samples.object("Widget", "metadata: {generation: 3}");
    Interpreter rules = Samples.rules(widget);
    String status =
        "{generation: own, observedGeneration: %d, conditions: [{observedGeneration: %d}]}";
    List<MemberStatus> one = Samples.members(widget, status.formatted(7, 6));

    assertThat(rules.aggregate(widget, one)).contains(Samples.tree(status.formatted(3, 2)));
    assertThat(rules.aggregate(Samples.object("Widget", "metadata: {generation: 4}"), one))
        .contains(Samples.tree(status.formatted(3, 3)));
    assertThat(rules.aggregate(widget, Samples.members(widget, "{size: 0}")))
        .contains(Samples.tree("{size: 0}"));
    assertThat(rules.aggregate(widget, Samples.members(widget, "{a: 1}", "{a: 1}"))).isEmpty();
    assertThat(rules.aggregate(widget, Samples.members(widget, "{}"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "v1, Namespace",
    "v1, ResourceQuota",
    "apiextensions.k8s.io/v1, CustomResourceDefinition"
  })
  void aStatusThatTheHubKeepsItselfIsLeftAlone(String apiVersion, String kind) {
    KubeObject template = Samples.object(kind, "apiVersion: " + apiVersion);
    assertThat(Samples.rules(template).aggregate(template, Samples.members(template, "{a: 1}")))
        .isEmpty();
  }
}
