package dev.slipway.kube.helm;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a chart makes.
 *
 * @param crds those of its {@code crds} folders, which are no part of a release
 * @param objects what a release keeps
 * @param hooks what Helm makes for a moment around an operation
 */
public record Rendered(List<KubeObject> crds, List<KubeObject> objects, List<KubeObject> hooks) {
  private static final Pattern SEPARATOR = Pattern.compile("(?m)^---[ \\t\\r]*$");
  private static final Pattern SOURCE = Pattern.compile("(?m)^# Source: (.*)$");

  static Rendered parse(String output) {
    List<KubeObject> crds = new ArrayList<>();
    List<KubeObject> objects = new ArrayList<>();
    List<KubeObject> hooks = new ArrayList<>();
    String source = "";
    for (String text : SEPARATOR.split(output)) {
      // Of a file of several CRDs, only the first is told where it is from.
      Matcher named = SOURCE.matcher(text);
      source = named.find() ? named.group(1) : source;
      boolean apart = source.contains("/crds/") && !source.contains("/templates/");
      for (KubeObject object : objectsIn(text)) {
        (apart ? crds : object.annotation("helm.sh/hook").isEmpty() ? objects : hooks).add(object);
      }
    }
    return new Rendered(crds, objects, hooks);
  }

  private static List<KubeObject> objectsIn(String text) {
    return Yaml.parseGenerated(text).stream()
        .flatMap(
            document ->
                Json.text(document.path("kind")).endsWith("List") && document.has("items")
                    ? Json.items(document.path("items"))
                    : Stream.of(document))
        .filter(document -> document.has("kind"))
        .map(document -> new KubeObject(document.asObject()))
        .toList();
  }

  public List<KubeObject> all() {
    return Stream.of(crds, objects, hooks).flatMap(List::stream).toList();
  }
}
