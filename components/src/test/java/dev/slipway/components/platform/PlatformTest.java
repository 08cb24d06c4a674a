package dev.slipway.components.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.KubeObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PlatformTest {
  @Test
  void auditingUsesTheExternalElasticsearchUnderItsOldKey() {
    Path file = Path.of(System.getProperty("slipway.root"), "cases/auditing-reinstall.yaml");
    Platform platform = Platform.read(Catalogue.builtIn(), Yaml.read(file).getFirst());
    Resolution resolution =
        platform.resolve(new Target(new Version(1, 34, 0), "", Set.of("local-disk"), Secret::new));

    assertThat(platform.findings()).noneMatch(Finding::isError);
    assertThat(resolution.findings()).noneMatch(Finding::isError);
    assertThat(resolution.components()).map(Component::name).doesNotContain("log-store");
    assertThat(resolution.components())
        .filteredOn(component -> component.name().equals("auditing"))
        .flatMap(Component::units)
        .map(unit -> Json.text(unit.values().at("/config/outputs")))
        .singleElement()
        .asString()
        .contains("Name es", "Host search.elastic-system", "Port 9200", "ks-k8s-");
  }

  @Test
  void itsSecretsAreKnownForMasking() {
    JsonNode object = Yaml.parse("{spec: {common: {es: {basicAuth: {password: hunter22}}}}}");
    assertThat(Platform.read(Catalogue.builtIn(), object).secrets())
        .contains(new Secret("hunter22"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {spec: {ports: [{port: 80, nodePort: 30880}]}}                                             | http://[fd00::1]:30880
      {spec: {ports: [{port: 80, nodePort: 1}]}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}} | http://192.0.2.1:80
      {metadata: {name: ui, namespace: web}, spec: {ports: [{port: 81}]}}                        | -n web port-forward service/ui 8080:81
      """)
  void theWayToTheConsoleFollowsItsService(String service, String way) {
    KubeObject node =
        new KubeObject(
            Yaml.parse("{status: {addresses: [{type: InternalIP, address: 'fd00::1'}]}}")
                .asObject());
    assertThat(Console.wayIn(new KubeObject(Yaml.parse(service).asObject()), List.of(node)))
        .contains(way);
  }
}
