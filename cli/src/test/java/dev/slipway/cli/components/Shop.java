package dev.slipway.cli.components;

import dev.slipway.cli.Run;
import dev.slipway.core.json.Json;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder with a small chart and catalogue entries for it, and no way to any other chart. */
final class Shop {
  static final Path CASES = Path.of(System.getProperty("slipway.root"), "cases");

  private static final String TEMPLATE =
      """
      apiVersion: {{ .Values.api | default "apps/v1" }}
      kind: {{ .Values.kind | default "Deployment" }}
      metadata: {name: {{ .Release.Name }}}
      spec:
        replicas: {{ .Values.replicas | default 1 }}
        selector: {matchLabels: {app: {{ .Release.Name }}}}
        template:
          metadata: {labels: {app: {{ .Release.Name }}}}
          spec:
            nodeSelector: {{ .Values.nodeSelector | default dict | toJson }}
            containers:
            - {name: main, image: example/app, env: [{name: STORE, value: {{ .Values.store | default "" | toJson }}}]}
      {{- with .Values.port }}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: {{ $.Release.Name }}}
      spec: {type: NodePort, ports: [{port: 80, nodePort: {{ . }}}]}
      {{- end }}
      """;

  private final Path folder;

  Shop(Path folder) throws IOException {
    this.folder = folder;
    write("chart/Chart.yaml", "{apiVersion: v2, name: small, version: 1.0.0}");
    write("chart/templates/all.yaml", TEMPLATE);
    without("spare");
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  void entry(String name, String rest) throws IOException {
    write(
        "entries/" + name + ".yaml",
        "apiVersion: slipway.dev/v1alpha1\nkind: CatalogueEntry\nname: " + name + "\n" + rest);
  }

  /** The lines of an entry that install the small chart. */
  static String release(String name, String namespace, String values) {
    return "releases:\n- name: %s\n  namespace: %s\n  chart: {path: ../chart}\n  values: %s\n"
        .formatted(name, namespace, values);
  }

  /** Replaces built-in entries with some that are never on. */
  void without(String... names) throws IOException {
    for (String name : names) {
      entry(name, "when: false\n" + release(name, "unused", "{}"));
    }
  }

  /** With these entries, in JSON. */
  Run run(Object... arguments) {
    return Run.of(
        Map.of(
            "SLIPWAY_HOME", folder + "/home",
            "XDG_CACHE_HOME", folder + "/cache",
            "SLIPWAY_MIRROR", "file://" + folder + "/mirror",
            "SLIPWAY_BINARIES", Servers.binaries().toString(),
            "PATH", Servers.helm().getParent().toString()),
        Stream.concat(
                Stream.of(arguments),
                Stream.of("-o", "json", "--catalog", folder.resolve("entries")))
            .map(Object::toString)
            .toArray(String[]::new));
  }

  static List<String> each(Run run, String list, String key) {
    return Json.items(run.json().path(list)).map(item -> Json.text(item.path(key))).toList();
  }
}
