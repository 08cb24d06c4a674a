package dev.slipway.doctor.gather;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class CollectorTest {
  private static final Server SERVER = Servers.bare("collector");
  private static final Resource WIDGETS =
      Resource.namespaced("example.com/v1", "Widget", "widgets");
  private static final String OBJECTS =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: old}}
      ---
      {apiVersion: v1, kind: PodTemplate, metadata: {name: left, namespace: old, finalizers: [example.com/hold]},
       template: {spec: {containers: [{name: c, image: i}]}}}
      ---
      {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, stringData: {x: s3cr3t-Va1ue}}
      ---
      {apiVersion: v1, kind: Secret, metadata: {name: release, namespace: shop, labels: {owner: helm}},
       type: helm.sh/release.v1, stringData: {release: packed}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: copy, namespace: shop}, data: {a: s3cr3t-Va1ue at db:5432}}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader, namespace: shop},
       rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: reader, namespace: shop},
       roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}, subjects: [{kind: User, name: ann}]}
      ---
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
       spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},
         versions: [{name: v1, served: true, storage: true,
           schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
      """;

  @BeforeAll
  static void fill() {
    try (KubeClient admin = client(SERVER.admin())) {
      Yaml.parseAll(OBJECTS).forEach(object -> admin.apply(object.asObject()));
      admin.delete(Kinds.NAMESPACE, new Key("", "old"));
      ObjectNode large = WIDGETS.blank(new Key("shop", "large")).put("spec", "x".repeat(20_000));
      large.putObject("status").put("phase", "Stuck");
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptionsInstanceOf(ApiException.class)
          .until(() -> admin.apply(large).name().equals("large"));
    }
  }

  @Test
  void anAdministratorSeesAllButSecrets() {
    eventually(
        SERVER.admin(),
        collector -> {
          Evidence evidence = collector.collect(Set.of(), List.of());
          Cluster cluster = new Cluster(evidence);
          assertThat(evidence.gaps()).isEmpty();
          assertThat(Json.pretty(evidence))
              .doesNotContain("s3cr3t", "managedFields")
              .contains("[hidden] at db:5432", "[+]etcd ok", "example.com/hold");
          assertThat(cluster.in(Kinds.SECRET, "shop"))
              .extracting(KubeObject::name)
              .containsExactly("db", "release");
          assertThat(cluster.all(WIDGETS))
              .singleElement()
              .satisfies(
                  widget ->
                      assertThat(widget.json().propertyNames())
                          .contains("status")
                          .doesNotContain("spec"));
        });
  }

  @Test
  void aRestrictedUserFallsBackToTheOwnNamespaceAndIsWarned() {
    eventually(
        ann(),
        collector -> {
          Evidence evidence = collector.collect(Set.of(), List.of());
          assertThat(new Cluster(evidence).knows(Kinds.POD, "shop")).isTrue();
          assertThat(new Cluster(evidence).knows(Kinds.POD, "")).isFalse();
          assertThat(evidence.gaps()).hasSize(2).allMatch(Evidence.Gap::blinding);
          assertThat(evidence.gaps())
              .anyMatch(gap -> gap.what().matches("the pods, .* outside shop"));
        });
  }

  @Test
  void onlyWhatHidesTheNamespacesOfInterestIsBlinding() {
    eventually(
        ann(),
        collector -> {
          assertThat(collector.collect(Set.of("shop"), List.of()).gaps())
              .noneMatch(Evidence.Gap::blinding);
          assertThat(collector.collect(Set.of("old"), List.of()).gaps())
              .anyMatch(Evidence.Gap::blinding);
        });
  }

  @Test
  void aGlanceStaysInItsNamespaces() {
    eventually(
        SERVER.admin(),
        collector -> {
          Cluster cluster = new Cluster(collector.glance(Set.of("shop"), List.of()));
          assertThat(cluster.all(Kinds.CONFIG_MAP))
              .extracting(KubeObject::name)
              .containsExactly("copy");
          assertThat(cluster.knows(Kinds.POD, "old")).isFalse();
          assertThat(cluster.all(WIDGETS)).isEmpty();
        });
  }

  private interface Check {
    void with(Collector collector) throws InterruptedException;
  }

  /** Roles and discovery take effect a moment after they are written. */
  private static void eventually(Identity user, Check check) {
    try (KubeClient client = client(user)) {
      await()
          .atMost(Duration.ofMinutes(2))
          .ignoreExceptionsInstanceOf(ApiException.class)
          .untilAsserted(() -> check.with(new Collector(client, "shop")));
    }
  }

  private static Identity ann() {
    return SERVER.authority().issue(Subject.client("ann"), Duration.ofDays(1));
  }

  private static KubeClient client(Identity user) {
    return new KubeClient(
        Endpoint.of(SERVER.url(), SERVER.authorityPem(), Credentials.certificate(user)));
  }
}
