package dev.slipway.kube.client;

import static dev.slipway.kube.Fixtures.CLIENT;
import static dev.slipway.kube.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.kube.Fixtures;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DiscoveryTest {
  private final Discovery discovery = CLIENT.discovery();

  @Test
  void findsKindsAndNotTheirSubresources() {
    assertThat(discovery.find(Resource.DEPLOYMENTS.kind())).contains(Resource.DEPLOYMENTS);
    assertThat(discovery.find(Resource.NODES.kind())).contains(Resource.NODES);
    assertThat(discovery.find(new Kind("apps/v1", "Scale"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "apps/", "apps/v9", "apps/v1/deployments", "../v1"})
  void anOddVersionIsNotServed(String apiVersion) {
    assertThatThrownBy(() -> discovery.require(new Kind(apiVersion, "Deployment")))
        .isInstanceOf(ApiException.class)
        .hasMessageContaining("does not serve");
  }

  @Test
  void aKindThatWasAbsentIsFoundOnceServed() {
    Resource widgets = Fixtures.widgets("discovered");
    assertThat(discovery.find(widgets.kind())).isEmpty();
    Fixtures.define(widgets);
    eventually(() -> assertThat(discovery.find(widgets.kind())).contains(widgets));
    eventually(
        () ->
            assertThat(discovery.catalog().spellings().get(widgets))
                .containsExactlyInAnyOrder("wd", "widget", "widgets"));
  }

  @Test
  void aGroupThatDoesNotAnswerIsUnknownAndNotAbsent() {
    Resource apiServices =
        Resource.clusterScoped("apiregistration.k8s.io/v1", "APIService", "apiservices");
    JsonNode spec =
        Json.parse(
            """
            {"group": "silent.example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1,
             "service": {"namespace": "default", "name": "no-such-service"}}
            """);
    KubeObject silent =
        CLIENT.create(
            apiServices, apiServices.blank(Key.of("v1.silent.example.com")).set("spec", spec));
    try {
      eventually(() -> assertThat(discovery.catalog().unknown()).contains("silent.example.com/v1"));
      assertThat(discovery.catalog().resources()).contains(Resource.PODS, Resource.DEPLOYMENTS);
      assertThatThrownBy(() -> discovery.find(Fixtures.widgets("silent").kind()))
          .isInstanceOf(ApiException.class);
    } finally {
      CLIENT.delete(apiServices, silent);
    }
  }
}
