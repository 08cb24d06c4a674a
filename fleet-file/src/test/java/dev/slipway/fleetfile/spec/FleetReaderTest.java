package dev.slipway.fleetfile.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.Mangling;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class FleetReaderTest {
  private static final String WHOLE =
      """
      apiVersion: slipway.dev/v1alpha1
      kind: Fleet
      metadata: {name: shop}
      spec:
        image: registry.example.com/slipway:1
        hub:
          member: east
          namespace: hubs
          registry: mirror.example.com
          kubernetesVersion: v1.34.3
          imagePullSecret: login
          replicas: 3
          nodeSelector: {kubernetes.io/arch: amd64}
          proxy: none
          expose: node-port
          nodePort: 32443
          addresses: [hub.example.com]
          serviceAnnotations: {a/b: any text}
          etcd: {image: 3.6.5-0, members: 3, storageClass: fast, storageSize: 20Gi}
        members:
          - name: east
            file: east.yaml
            labels: {release: 1.30, edge: yes}
            provider: lab
            region: eu
            zones: [eu-1]
            components: platform.yaml
          - {name: old, context: admin, mode: pull}
          - {name: west}
      """;

  private final List<Finding> findings = new ArrayList<>();

  private FleetSpec read(String text) {
    return FleetReader.read(Yaml.read("shop/fleet.yaml", text).getFirst(), Map.of(), findings::add);
  }

  @Test
  void everyFieldIsRead() {
    FleetSpec fleet = read(WHOLE);

    assertThat(findings).isEmpty();
    MemberSpec east = fleet.members().getFirst();
    assertThat(fleet.hub())
        .isEqualTo(
            new HubSpec.Hosted(
                east.source(),
                "hubs",
                new Wishes(
                    new Settings.Images(
                        "registry.example.com/slipway:1",
                        "mirror.example.com",
                        "1.34.3",
                        "3.6.5-0",
                        "login"),
                    3,
                    Map.of("kubernetes.io/arch", "amd64"),
                    new Wishes.Etcd(3, "fast", "20Gi", "", List.of(), ""),
                    "node-port",
                    32443,
                    List.of("https://hub.example.com:443"),
                    Map.of("a/b", "any text"),
                    Map.of(),
                    Optional.of(Map.of()))));
    assertThat(east.labels()).isEqualTo(Map.of("release", "1.30", "edge", "yes"));
    assertThat(List.of(east.provider(), east.region(), east.zones(), east.components()))
        .containsExactly("lab", "eu", List.of("eu-1"), Optional.of(Path.of("shop/platform.yaml")));
    assertThat(fleet.members())
        .extracting(MemberSpec::mode)
        .containsExactly("Push", "Pull", "Push");
    assertThat(fleet.sources())
        .containsExactly(
            new Source.InFolder(
                Optional.of(Path.of("shop/east.yaml")),
                "",
                "east",
                new Position("shop/fleet.yaml", 22)),
            new Source.Existing(Optional.empty(), "admin", new Position("shop/fleet.yaml", 28)),
            new Source.InFolder(
                Optional.empty(), "west", "west", new Position("shop/fleet.yaml", 29)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      v1alpha1                 | v1                            | api-version-unknown       | 1
      kind: Fleet              | kind: Flet                    | unknown-value             | 2
      {name: shop}             | {name: Shop}                  | name-invalid              | 3
      {name: shop}             | {}                            | name-missing              | 3
      image: registry.example.com/slipway:1 | image:           | image-missing             | 5
      member: east             | member: eats                  | member-unknown            | 7
      namespace: hubs          | local: true                   | hub-place-ambiguous       | 6
      v1.34.3                  | 1.34                          | bad-value                 | 10
      replicas: 3              | replicas: 0                   | bad-value                 | 12
      replicas: 3              | replica: 3                    | misspelt-key              | 12
      proxy: none              | proxy: environment            | proxy-invalid             | 14
      hub.example.com          | localhost                     | bad-value                 | 17
      members: 3               | storagePath: /srv/hub         | hub-settings-conflict     | 19
      members: 3               | ca: ca.pem                    | hub-settings-conflict     | 19
      file: east.yaml          | file: ~/east.yaml             | bad-value                 | 22
      release: 1.30            | slipway.dev/fleet: other      | label-reserved            | 23
      release: 1.30            | release: two words            | bad-value                 | 23
      mode: pull               | mode: Poll                    | unknown-value             | 28
      mode: pull               | file: old.yaml                | source-ambiguous          | 28
      {name: west}             | {name: old}                   | duplicate-member          | 29
      {name: west}             | {name: west, simulated: true} | simulated-needs-local-hub | 29
      """)
  void aMistakeIsOneErrorOnItsLine(String from, String to, String code, int line) {
    read(WHOLE.replace(from, to));

    assertThat(findings)
        .extracting(Finding::code, it -> it.position().line(), Finding::isError)
        .containsExactly(tuple(code, line, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {members: [{name: a, context: a, mode: Pull}]}                | hub-address-local
      {members: [{name: hub, simulated: true}]}                     | name-invalid
      {hub: {replicas: 2}, members: [{name: a}]}                    | hub-setting-unused
      {hub: {local: false}, members: [{name: a}]}                   | hub-place-missing
      {hub: {existing: {}}, members: [{name: a}]}                   | hub-place-missing
      {image: a/b, members: [{name: a}]}                            | image-unused
      {members: []}                                                 | members-missing
      {image: a/b, hub: {member: a, expose: tunnel}, members: [{name: a, mode: Pull}]} | hub-has-no-address
      """)
  void whatCannotGoTogetherIsNamed(String spec, String code) {
    read(
        "{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: a}, spec: %s}"
            .formatted(spec));

    assertThat(findings).extracting(Finding::code).containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource({
    "slipway.dev/v1,fleet,true",
    "slipwya.dev/v1alpha1,Fleet,true",
    "'',Fleet,true",
    "agones.dev/v1,Fleet,false",
    "slipway.dev/v1alpha1,CatalogueEntry,false",
    "fleet.slipway.dev/v1alpha1,FleetSettings,false"
  })
  void aFleetIsToldFromOtherProgramsKinds(String version, String kind, boolean ours) {
    assertThat(FleetReader.isFleet(Json.object().put("apiVersion", version).put("kind", kind)))
        .isEqualTo(ours);
  }

  @Property(seed = "1", tries = 200)
  void anyValueAnywhereGivesFindingsWithLinesAndNoException(@ForAll long seed) {
    Random random = new Random(seed);
    JsonNode tree = Yaml.parse(WHOLE);
    Mangling.mangle(tree, random);
    findings.clear();

    read(Yaml.write(tree));

    assertThat(findings).allMatch(finding -> finding.position() != null);
  }
}
