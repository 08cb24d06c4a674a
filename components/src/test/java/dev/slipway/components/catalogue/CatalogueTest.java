package dev.slipway.components.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.installer.Settings;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CatalogueTest {
  private static final Catalogue BUILT_IN = Catalogue.builtIn();
  private static final String SHOP =
      """
      apiVersion: slipway.dev/v1alpha1
      kind: CatalogueEntry
      name: shop
      settings: {shop.password: {type: secret}}
      releases:
        - name: shop
          namespace: shop
          chart: {repository: "oci://charts.test", name: shop, version: 1.10}
          values:
            password: ${{ shop.password }}
      """;

  @Test
  void readsOldSpellingsAndWarnsOnlyOfWhatIsAskedFor() {
    Settings settings =
        read(
            BUILT_IN,
            "console: {port: '31000'}\n  common: {redis: {enabled: true, volumeSize: 2Gi}}\n  logging: {enabeld: true}");

    assertThat(settings.at("common.core.console.port").asInt()).isEqualTo(31_000);
    assertThat(placed(settings.findings())).containsExactly("no-equal cc:3", "misspelt-key cc:4");
  }

  @Test
  void bundlesNoStoreBesideAnExternalOne() {
    String auditing = "auditing: {enabled: true}\n  monitoring: {enabled: false}";
    String external = "\n  common: {es: {externalElasticsearchUrl: search.test}}";

    assertThat(resolve(auditing + external, 34, Builder.SLIPWAY).components())
        .extracting(Component::name)
        .containsExactly("console", "log-output", "auditing");
    assertThat(resolve(auditing, 34, Builder.SLIPWAY).components())
        .extracting(Component::name)
        .containsExactly("console", "local-storage", "log-store", "log-output", "auditing");
  }

  @Test
  void reportsWhatTheClusterCannotGive() {
    assertThat(resolve("{}", 34, Builder.OTHER).findings())
        .extracting(Finding::code)
        .containsExactly("no-storage-class");
    assertThat(resolve("{}", 23, Builder.SLIPWAY).findings())
        .extracting(Finding::code)
        .containsOnly("kubernetes-not-covered");
    assertThat(BUILT_IN.preview(read(BUILT_IN, "{}")).findings()).isEmpty();
  }

  @Test
  void carriesAUsersEntryAsTextAndKeepsSettingsData() {
    Catalogue copy = Catalogue.empty().withTexts(BUILT_IN.withTexts(Map.of("any", SHOP)).texts());
    Settings settings = read(copy, "shop: {password: '${{ local_registry }}'}");

    assertThat(settings.findings()).isEmpty();
    assertThat(copy.preview(settings).components().getFirst().units().getFirst().values())
        .isEqualTo(Json.object().put("password", "${{ local_registry }}"));
  }

  @Test
  void reportsAllMistakesOfAnEntryOnTheirLines() {
    String bad =
        SHOP.replace("{{ shop.password", "{{ shop.pasword") + "needs: [shop, nothing]\nwhen: if(\n";

    assertThatThrownBy(() -> BUILT_IN.withTexts(Map.of("f", bad)))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(placed(failure.findings()))
                    .containsExactlyInAnyOrder(
                        "unknown-name f:10",
                        "unknown-need f:11",
                        "needs-cycle f:11",
                        "bad-expression f:12"));
  }

  @Test
  void provesEveryEntryAndFailsOnObjectsThatDiffer() {
    List<Proof> proofs = Proof.all(BUILT_IN);
    Proof ruler =
        proofs.stream().filter(proof -> proof.entry().equals("alerting")).findFirst().orElseThrow();
    String object = "{kind: ThanosRuler, spec: {replicas: 3, resources: {limits: {cpu: '7'}}}}";

    assertThat(proofs.stream().map(Proof::entry).distinct())
        .containsExactlyElementsOf(BUILT_IN.names());
    assertThat(ruler.judge(List.of(Yaml.parse(object)))).isEmpty();
    assertThat(ruler.judge(List.of(Yaml.parse(object.replace("3", "1"))))).hasSize(1);
  }

  @Test
  void anyBuiltInEntryCanBeReplacedByItself() {
    for (String name : BUILT_IN.names()) {
      assertThat(
              BUILT_IN
                  .withTexts(Map.of("own", SHOP.replace("\nname: shop", "\nname: " + name)))
                  .names())
          .isEqualTo(BUILT_IN.names());
    }
  }

  @Property(tries = 300, seed = "11")
  void anyExpressionIsReadOrRefusedOnItsLine(@ForAll long seed) {
    List<String> words =
        List.of(
            "if(",
            "given(",
            ")",
            ",",
            "not",
            "and",
            "or",
            "==",
            "!=",
            "'a'",
            "'",
            "7",
            "local_registry",
            "shop.password",
            ".",
            "}}",
            "${{");
    String expression =
        new Random(seed)
            .ints(1 + Math.floorMod(seed, 7), 0, words.size())
            .mapToObj(words::get)
            .collect(Collectors.joining(" "));
    String entry = SHOP.replace("${{ shop.password }}", "\"${{ " + expression + " }}\"");
    try {
      Catalogue catalogue = Catalogue.empty().withTexts(Map.of("f", entry));
      assertThat(catalogue.preview(read(catalogue, "shop: {password: x}")).components()).hasSize(1);
    } catch (Failure failure) {
      assertThat(placed(failure.findings())).allMatch(place -> place.endsWith(" f:10"));
    }
  }

  @Property(tries = 300, seed = "12")
  void anyValueOfAnySettingResolvesOrIsAnErrorWithItsLine(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> paths =
        List.of(
            "common",
            "common.es.data",
            "common.es.externalElasticsearchPort",
            "common.core.console.port",
            "console.type",
            "monitoring.prometheus.resources",
            "monitoring.tolerations",
            "etcd.endpointIps",
            "devops.jenkinsMemoryLim",
            "servicemesh.istio.components.ingressGateways",
            "kubeedge.cloudCore.cloudHub.advertiseAddress",
            "local_registry");
    List<String> values =
        List.of(
            "null",
            "''",
            "-1",
            "1.5",
            "'30880'",
            "yes",
            "[]",
            "[null]",
            "[{name: 1}]",
            "{}",
            "{a: [1]}",
            "'${{ x }}'");
    String value = values.get(random.nextInt(values.size()));
    for (String key : List.of(paths.get(random.nextInt(paths.size())).split("\\.")).reversed()) {
      value = "{" + key + ": " + value + "}";
    }
    Settings settings =
        read(
            BUILT_IN, "<<: " + value + "\n  logging: {enabled: true}\n  alerting: {enabled: true}");

    assertThat(settings.findings()).allMatch(finding -> finding.position() != null);
    assertThat(BUILT_IN.preview(settings).components()).map(Component::name).contains("logging");
  }

  private static Settings read(Catalogue catalogue, String spec) {
    return catalogue.read(Yaml.read("cc", "spec:\n  " + spec).getFirst());
  }

  private static Resolution resolve(String spec, int minor, Builder builder) {
    Target target = new Target(new Version(1, minor, 0), "", Set.of(), Catalogue.PLACEHOLDERS);
    return BUILT_IN.resolve(read(BUILT_IN, spec), target, builder);
  }

  private static List<String> placed(List<Finding> findings) {
    return findings.stream().map(finding -> finding.code() + " " + finding.position()).toList();
  }
}
