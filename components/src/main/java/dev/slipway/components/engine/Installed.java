package dev.slipway.components.engine;

import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A release's latest revision.
 *
 * @param status Helm's word for it
 * @param objects each with the namespace that it got
 */
record Installed(
    Key release,
    int revision,
    String status,
    Map<String, String> labels,
    String chartVersion,
    ObjectNode values,
    List<KubeObject> objects) {

  static Installed of(Revision revision, Served served) {
    Revision.Content content = revision.content();
    return new Installed(
        revision.release(),
        revision.number(),
        revision.status(),
        revision.labels(),
        content.chartVersion(),
        content.values(),
        served.placed(content.objects(), revision.release()));
  }

  /** "" if Slipway did not install it. */
  String stack() {
    return labels.getOrDefault(Marks.STACK, "");
  }

  String component() {
    return labels.getOrDefault(Marks.COMPONENT, "");
  }

  int index() {
    return number(Marks.UNIT);
  }

  /** 0 if no revision has been seen healthy. */
  int healthyRevision() {
    return number(Marks.HEALTHY);
  }

  private int number(String label) {
    String value = labels.getOrDefault(label, "");
    return value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
  }

  List<String> needs() {
    return labels.keySet().stream()
        .filter(key -> key.startsWith(Marks.NEEDS))
        .map(key -> key.substring(Marks.NEEDS.length()))
        .sorted()
        .toList();
  }

  /** Whether Helm has installed just this chart with just these values. */
  boolean runs(Unit unit, String fingerprint) {
    // An upgrade by hand inherits the label, but not the version.
    boolean otherVersion =
        unit.source() instanceof ChartSource.Published chart
            && ChartStore.isExact(chart.version())
            && !chart.version().replaceFirst("^v", "").equals(chartVersion.replaceFirst("^v", ""));
    return status.equals("deployed")
        && fingerprint.equals(labels.get(Marks.CHART))
        && !otherVersion
        && Json.same(values, unit.values());
  }

  boolean isCurrent(Draft draft) {
    return runs(draft.unit(), draft.fingerprint())
        && labels.entrySet().containsAll(draft.labels().entrySet())
        && draft.component().needs().containsAll(needs());
  }

  @Override
  public String toString() {
    return release.toString();
  }
}
