package dev.slipway.fleet.journey;

import static dev.slipway.fleet.api.FleetResources.WORKS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.Marks;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** Works that users write themselves, on push members in trouble. */
@Tag("long")
class HandmadeWorksTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  @Test
  void theEndOfAnEarlierClustersNamespaceDeletesNothing() {
    KubeObject work = write("member1", "note");
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "note", "member1");
    KubeObject namespace = FLEET.get("hub", Resource.NAMESPACES, work.namespace());

    // As when a cluster joins again before the namespace that its unjoin deleted is emptied.
    FLEET.hub().delete(Resource.NAMESPACES, namespace);
    eventually(
        () ->
            assertThat(FLEET.get("hub", Resource.NAMESPACES, namespace.name()).uid())
                .isNotEqualTo(namespace.uid()));
    assertThat(FLEET.holders(Resource.CONFIG_MAPS, "note")).containsExactly("member1");
  }

  @Test
  void aMemberWhoseWritesHangHoldsUpNoOther() {
    KubeClient slow = FLEET.member("member1");
    try (TcpRelay webhook = new TcpRelay(Servers.bare("member1"))) {
      webhook.cut();
      KubeObject hook =
          slow.apply(
              Yaml.parse(
                      """
          apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingWebhookConfiguration
          metadata: {name: hang}
          webhooks:
            - name: hang.example.com
              clientConfig: {url: "%s"}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
              namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
              admissionReviewVersions: [v1]
              sideEffects: None
              timeoutSeconds: 30
          """
                          .formatted(webhook.url(), FLEET.namespace()))
                  .asObject());
      try {
        ObjectNode probe = Resource.CONFIG_MAPS.blank(FLEET.key(Resource.CONFIG_MAPS, "probe"));
        eventually(
            () ->
                assertThatThrownBy(() -> slow.tryApply(Resource.CONFIG_MAPS, probe))
                    .hasMessageContaining("hang.example.com"));
        webhook.freeze();
        List<KubeObject> hung =
            IntStream.range(0, 40).mapToObj(i -> write("member1", "hung-" + i)).toList();
        write("member2", "other");
        FLEET.awaitHolders(Resource.CONFIG_MAPS, "other", "member2");
        assertThat(FLEET.holders(Resource.CONFIG_MAPS, hung.getLast().name())).isEmpty();
      } finally {
        slow.delete(slow.discovery().require(hook.kind()), hook);
      }
    }
  }

  private static KubeObject write(String member, String name) {
    ObjectNode work = WORKS.blank(new Key(Marks.executionNamespace(member), name));
    work.withArray("/spec/workload/manifests")
        .add(Resource.CONFIG_MAPS.blank(FLEET.key(Resource.CONFIG_MAPS, name)));
    return FLEET.hub().apply(WORKS, work);
  }
}
