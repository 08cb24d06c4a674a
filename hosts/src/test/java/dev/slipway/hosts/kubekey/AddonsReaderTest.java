package dev.slipway.hosts.kubekey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.json.Json;
import dev.slipway.hosts.addons.Addon;
import dev.slipway.hosts.addons.AddonStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddonsReaderTest {
  private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}\n";

  @TempDir Path folder;

  @Test
  void addonsBecomeAChainOfComponents() throws Exception {
    write("charts/web/Chart.yaml", "name: web");
    write("values.yaml", "image: {tag: old, name: web}\nports: [1, 2]");
    write("more/b.yml", "{kind: List, items: [" + MAP.formatted("b") + "]}");
    write("more/a.yaml", MAP.formatted("a") + "---\n" + MAP.formatted("a"));
    write("more/c.json", MAP.formatted("c").replace("ConfigMap", "CustomResourceDefinition"));
    write("more/README", "no manifest");

    List<Component> components =
        preview(
                """
                - name: web
                  namespace: shop
                  sources:
                    chart: {name: web, path: charts, valuesFile: values.yaml, values: [image.tag=new, "ports[1]=3"]}
                    yaml: {path: [more]}
                - {name: NFS_client, sources: {chart: {name: nfs, repo: "https://charts.example", version: 1.10}}}
                - {name: last, sources: {chart: {name: "oci://r.example/charts/last", version: 2.0.0}}}
                """)
            .components();

    assertThat(components)
        .extracting(it -> it.name() + it.needs())
        .containsExactly("web[]", "nfs-client[web]", "last[nfs-client]");
    List<Unit> units = components.stream().flatMap(it -> it.units().stream()).toList();
    assertThat(units)
        .extracting(unit -> unit.release().toString())
        .containsExactly(
            "shop/web", "shop/web-crds", "shop/web-yaml", "default/nfs-client", "default/last");
    assertThat(units.getFirst().values())
        .hasToString("{\"image\":{\"tag\":\"new\",\"name\":\"web\"},\"ports\":[1,3]}");
    assertThat(namesIn(units.get(2))).containsExactly("a", "b");
    assertThat(units)
        .extracting(Unit::source)
        .contains(
            new ChartSource.Local(folder.resolve("charts/web")),
            new ChartSource.Published("https://charts.example", "nfs", "1.10"),
            new ChartSource.Published("oci://r.example/charts", "last", "2.0.0"));
  }

  @Test
  void theTemplateThatKubeKeyKeptIsFilledIn() throws Exception {
    write("m.yaml", MAP.formatted("stale"));
    write("m.yaml.tpl", MAP.formatted("'{{ .app.name }}- {{- /* why */ -}} v{{.v}}{{ \"}}\" }}'"));

    Resolution stack =
        preview(
            "- {name: a, sources: {yaml: {path: m.yaml, values: {app: {name: web}, v: 1.30}}}}");

    assertThat(namesIn(stack.components().getFirst().units().getFirst()))
        .containsExactly("web-v1.30}}");
  }

  @Test
  void aUrlIsFetchedForAPlanAndNotBefore() throws Exception {
    write("mirror/files.example/m.yaml", MAP.formatted("fetched"));
    String addons = "- {name: a, sources: {yaml: {path: ['https://files.example/m.yaml']}}}";
    Downloader downloader =
        new Downloader(
            Map.of(
                "HOME",
                folder.toString(),
                "SLIPWAY_MIRROR",
                folder.resolve("mirror").toUri().toString()));

    assertThat(preview(addons).components()).isEmpty();
    Resolution stack = AddonStack.resolve(addonsOf(addons), downloader);
    assertThat(namesIn(stack.components().getFirst().units().getFirst()))
        .containsExactly("fetched");
    assertThat(
            AddonStack.resolve(addonsOf(addons.replace("m.yaml", "x.yaml")), downloader).findings())
        .extracting(it -> it.code() + " " + it.position().line())
        .containsExactly("download-absent 10");
  }

  @Test
  void scriptsBeforeAnAddonRunOnceTheClusterStands() throws IOException {
    write("m.yaml", MAP.formatted("a"));
    Reading reading =
        read("- {name: a, preInstall: [{bash: make}], sources: {yaml: {path: m.yaml}}}");

    assertThat(reading.findings()).isEmpty();
    assertThat(reading.spec().setup().scripts())
        .extracting(script -> script.stage() + " " + script.name())
        .containsExactly("POST_CLUSTER_INSTALL script 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {name: a}                                                                     | 10 error addon-empty
          {name: a b, sources: {yaml: {path: m.yaml}}}                                  | 10 error addon-name
          {name: a, sources: {yaml: {path: [absent.yaml]}}}                             | 10 error file-unreadable
          {name: a, sources: {chart: {name: stable/nfs}}}                               | 10 error file-unreadable
          {name: a, sources: {yaml: {path: ["http://a.example/m.yaml"]}}}               | 10 error addon-url
          {name: a, sources: {chart: {name: a, repo: "https://me:pw@a.example"}}}       | 10 error addon-url
          {name: a, sources: {chart: {name: a, repo: "https://a.example", wait: no}}}   | 10 warning field-ignored
          {name: a, postInstall: [{bash: x}], sources: {yaml: {path: m.yaml}}}          | 10 judgement addon-scripts-not-built
          """)
  void aMistakeInTheClusterFileHasItsLine(String addon, String finding) throws IOException {
    write("m.yaml", MAP.formatted("a"));
    assertThat(read("- " + addon).findings()).containsExactly(finding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: {{ .absent }}  | {yaml: {path: f.yaml, values: {b: 1}}}                            | addon-template f.yaml:2
          a: {{ if .b }}    | {yaml: {path: f.yaml, values: {b: 1}}}                            | addon-template f.yaml:2
          ---               | {yaml: {path: f.yaml}}                                            | addon-empty cluster.yaml:10
          kind: Pod         | {yaml: {path: f.yaml}}                                            | addon-manifest f.yaml:2
          [a]               | {chart: {name: a, repo: "oci://a.example", valuesFile: f.yaml}}   | addon-values f.yaml:2
          a: 1              | {chart: {name: a, repo: "oci://a.example", values: ["a=b,c"]}}    | addon-values cluster.yaml:10
          """)
  void aMistakeInWhatItNamesHasItsLine(String text, String sources, String finding)
      throws Exception {
    write("f.yaml", "# first\n" + text);
    Resolution stack = preview("- {name: a, sources: " + sources + "}");

    assertThat(stack.components()).isEmpty();
    assertThat(stack.findings())
        .extracting(it -> (it.code() + " " + it.position()).replace(folder + "/", ""))
        .containsExactly(finding);
  }

  private Reading read(String addons) {
    return Reading.of(folder, Reading.SMALL + "  addons:\n" + addons.indent(2), Map.of());
  }

  private List<Addon> addonsOf(String addons) {
    Reading reading = read(addons);
    assertThat(reading.findings()).isEmpty();
    return reading.result().clusters().getFirst().addons();
  }

  private Resolution preview(String addons) {
    return AddonStack.preview(addonsOf(addons));
  }

  private static List<String> namesIn(Unit unit) {
    return ((ChartSource.Objects) unit.source())
        .objects().stream().map(object -> Json.text(object.at("/metadata/name"))).toList();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
