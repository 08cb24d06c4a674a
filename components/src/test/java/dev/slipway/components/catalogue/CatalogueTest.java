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
import java.util.Set;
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
