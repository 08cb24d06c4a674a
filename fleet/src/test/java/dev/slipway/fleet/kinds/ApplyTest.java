package dev.slipway.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** What one real server stored applies, and applies again, on another. */
class ApplyTest {
  private static Sandbox hub;
  private static Sandbox member;

  @BeforeAll
  static void open() {
    Server first = Servers.bare("member1");
    Server second = Servers.bare("member2");
    hub = new Sandbox(first, "kinds-apply");
    member = new Sandbox(second, "kinds-apply");
  }

  @AfterAll
  static void close() {
    hub.close();
    member.close();
  }

  private static ObjectNode manifestOf(KubeObject template) {
    ObjectNode manifest = template.copy();
    manifest.remove("status");
    manifest.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
    Samples.rules(template).strip(manifest);
    return manifest;
  }

  private static KubeObject applyOver(KubeObject copy, ObjectNode manifest) {
    Samples.rules(copy).retain(manifest, copy);
    ObjectNode twice = manifest.deepCopy();
    Samples.rules(copy).retain(twice, copy);
    assertThat((Object) twice).isEqualTo(manifest);
    return member.apply(manifest);
  }

  /** The last column is what the member's controllers or admission do to the copy. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Deployment | metadata: {annotations: {deployment.kubernetes.io/revision: '9'}} | metadata: {annotations: {deployment.kubernetes.io/revision: '1'}}
          Deployment | metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}} | spec: {replicas: 5}
          StatefulSet | metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}} | spec: {replicas: 5}
          StatefulSet | spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]} | {}
          DaemonSet | {} | {}
          ReplicaSet | {} | {}
          ReplicationController | {} | {}
          Job | spec: {ttlSecondsAfterFinished: 1} | {}
          Job | spec: {manualSelector: true, selector: {matchLabels: {app: a}}} | {}
          Job | metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: 'true'}} | spec: {parallelism: 5}
          CronJob | {} | {}
          Pod | spec: {schedulingGates: [{name: a}]} | spec: {schedulingGates: null, nodeSelector: {zone: a}}
          Pod | spec: {volumes: [{name: a, emptyDir: {}}], initContainers: [{name: i, image: i, volumeMounts: [{name: a, mountPath: /a}]}]} | {}
          Service | {} | {}
          Service | spec: {clusterIP: None} | {}
          Service | spec: {clusterIP: None, selector: {app: a}} | {}
          Service | spec: {type: ExternalName, externalName: a.example} | {}
          Service | spec: {ipFamilyPolicy: PreferDualStack} | {}
          Ingress | {} | {}
          PersistentVolumeClaim | {metadata: {annotations: {pv.kubernetes.io/bound-by-controller: 'yes'}}, spec: {volumeName: hubs}} | spec: {volumeName: members, storageClassName: local}
          PersistentVolume | spec: {claimRef: {namespace: a, name: b, uid: hubs}} | spec: {claimRef: {uid: members}}
          ServiceAccount | {imagePullSecrets: [{name: a}], secrets: [{name: a}]} | {imagePullSecrets: [{name: b}, {name: a}], secrets: [{name: a}, {name: b}]}
          Secret | {type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: a, kubernetes.io/service-account.uid: hubs}}, data: {token: aHVi}} | {metadata: {annotations: {kubernetes.io/service-account.uid: members}}, data: {token: bWVtYmVy}}
          Secret | {immutable: true, data: {a: YQ==}} | {}
          ConfigMap | {data: {a: b}} | {data: {c: d}}
          Namespace | {} | {}
          ClusterRole | {aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}, rules: [{verbs: [get], nonResourceURLs: [/hub]}]} | rules: [{verbs: [get], nonResourceURLs: [/member]}]
          PodDisruptionBudget | {} | {}
          HorizontalPodAutoscaler | {} | {}
          """)
  void applyingAgainKeepsWhatTheMemberOwns(String kind, String patch, String onMember) {
    KubeObject template = hub.create(kind, patch);
    KubeObject copy = member.edit(member.apply(manifestOf(template)), onMember);
    assertThat(copy.json().toString()).doesNotContain("hubs", "aHVi", template.uid());

    KubeObject again = applyOver(copy, manifestOf(template));
    assertThat((Object) withoutBookkeeping(again)).isEqualTo(withoutBookkeeping(copy));
    assertThat(applyOver(again, manifestOf(template)).resourceVersion())
        .isEqualTo(again.resourceVersion());
  }

  private static ObjectNode withoutBookkeeping(KubeObject object) {
    ObjectNode content = object.copy();
    content.withObjectProperty("metadata").remove(List.of("resourceVersion", "managedFields"));
    return content;
  }

  @Test
  void aPodTakesANewImageAndKeepsWhatAdmissionAdded() {
    KubeObject template = hub.create("Pod", "{}");
    ObjectNode bare = manifestOf(template);
    bare.withObjectProperty("spec")
        .putArray("tolerations")
        .addObject()
        .put("operator", "Exists")
        .put("key", "a");
    KubeObject copy = member.apply(bare);
    assertThat(copy.spec().path("tolerations")).hasSize(3);

    ((ObjectNode) bare.at("/spec/containers/0")).put("image", "nginx:2");
    KubeObject updated = applyOver(copy, bare);
    assertThat(Json.text(updated.spec().at("/containers/0/image"))).isEqualTo("nginx:2");
    assertThat(updated.spec().path("tolerations")).isEqualTo(copy.spec().path("tolerations"));
  }

  @ParameterizedTest
  @CsvSource({"NonIndexed, 2", "Indexed, 3"})
  void aNewShareChangesAJobsCompletionsOnlyWhereThatIsAllowed(String mode, int completions) {
    KubeObject template =
        hub.create("Job", "spec: {parallelism: 4, completions: 4, completionMode: " + mode + "}");
    ObjectNode half = manifestOf(template);
    Samples.rules(template).assign(half, "a", List.of(new Target("a", 2), new Target("b", 2)));
    ObjectNode more = manifestOf(template);
    Samples.rules(template).assign(more, "a", List.of(new Target("a", 3), new Target("b", 1)));

    KubeObject copy = applyOver(member.apply(half), more);
    assertThat(Json.number(copy.spec().path("parallelism"))).isEqualTo(3);
    assertThat(Json.number(copy.spec().path("completions"))).isEqualTo(completions);
  }

  @Test
  void aClaimThatGrewOnTheMemberIsNotShrunk() {
    KubeObject template = hub.create("PersistentVolumeClaim", "{}");
    ObjectNode grown =
        Samples.merged(
            manifestOf(template), Samples.tree("spec: {resources: {requests: {storage: 2Gi}}}"));
    KubeObject copy =
        member.editStatus(member.apply(grown), "{phase: Bound, capacity: {storage: 2Gi}}");
    assertThat(applyOver(copy, manifestOf(template)).spec()).isEqualTo(copy.spec());
  }

  @Test
  void withoutTheLabelReplicasAreMended() {
    KubeObject template = hub.create("Deployment", "{}");
    KubeObject copy = member.edit(member.apply(manifestOf(template)), "spec: {replicas: 5}");
    assertThat(Json.number(applyOver(copy, manifestOf(template)).spec().path("replicas")))
        .isEqualTo(2);
  }
}
