package dev.slipway.fleet.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class PropagationTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          policy.karmada.io/v1alpha1, OverridePolicy, shop, a, '', configure the hub
          internal.slipway.dev/v1alpha1, Member, '', a, '', configure the hub
          v1, Event, shop, a, '', Events mean
          events.k8s.io/v1, Event, shop, a, '', Events mean
          coordination.k8s.io/v1, Lease, shop, a, '', Leases mean
          v1, Secret, karmada-cluster, a, '', reserved for the hub
          v1, Secret, karmada-es-member1, a, '', reserved for the hub
          v1, Secret, kube-system, a, '', reserved for Kubernetes
          v1, Namespace, '', karmada-system, '', reserved for the hub
          v1, Namespace, '', kube-public, '', reserved for Kubernetes
          apiextensions.k8s.io/v1, CustomResourceDefinition, '', works.work.karmada.io, '', own API
          apiregistration.k8s.io/v1, APIService, '', v1alpha1.cluster.karmada.io, '', own API
          v1, Service, default, kubernetes, '', API server
          rbac.authorization.k8s.io/v1, ClusterRole, '', view, kubernetes.io/bootstrapping, its own
          rbac.authorization.k8s.io/v1, ClusterRole, '', a, app.kubernetes.io/managed-by, part of the hub
          """)
  void staysOnTheHub(
      String apiVersion, String kind, String namespace, String name, String label, String reason) {
    KubeObject template = object(new Kind(apiVersion, kind), namespace, name, label, "slipway");

    assertThat(Propagation.whyNever(template).orElseThrow()).contains(reason);
    assertThat(Propagation.everywhere(template)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          search.karmada.io/v1alpha1, ResourceRegistry, '', a, ''
          example.com/v1, Event, shop, a, ''
          v1, Service, shop, kubernetes, ''
          v1, Secret, default, kube-token, ''
          v1, Secret, shop, a, app.kubernetes.io/managed-by
          apiextensions.k8s.io/v1, CustomResourceDefinition, '', widgets.example.com, ''
          v1, Namespace, '', default, ''
          """)
  void goesWhereAPolicySendsIt(
      String apiVersion, String kind, String namespace, String name, String label) {
    KubeObject template = object(new Kind(apiVersion, kind), namespace, name, label, "slipway");

    assertThat(Propagation.whyNever(template)).isEmpty();
    assertThat(Propagation.everywhere(template)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, false", "True, false"})
  void aNamespaceGoesEverywhereUnlessItOptsOut(String skip, boolean everywhere) {
    KubeObject shop = object(new Kind("v1", "Namespace"), "", "shop", Marks.SKIP_NAMESPACE, skip);

    assertThat(Propagation.everywhere(shop)).isEqualTo(everywhere);
  }

  private static KubeObject object(
      Kind kind, String namespace, String name, String label, String value) {
    ObjectNode json = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    json.putObject("metadata").put("namespace", namespace).put("name", name);
    if (!label.isEmpty()) {
      json.withObject("/metadata/labels").put(label, value);
    }
    return new KubeObject(json);
  }
}
