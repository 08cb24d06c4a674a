package dev.slipway.components.engine;

import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import dev.slipway.kube.helm.Rendered;
import dev.slipway.kube.object.Key;
import java.util.Map;
import java.util.TreeMap;

/**
 * A unit, rendered for its cluster. Every object has the namespace that it would get.
 *
 * @param index its place within the component
 */
record Draft(String stack, Component component, int index, String fingerprint, Rendered rendered) {
  Unit unit() {
    return component.units().get(index);
  }

  Key release() {
    return unit().release();
  }

  /** What its release's record must say. */
  Map<String, String> labels() {
    Map<String, String> labels = new TreeMap<>();
    labels.put(Marks.STACK, stack);
    labels.put(Marks.COMPONENT, component.name());
    labels.put(Marks.UNIT, String.valueOf(index));
    labels.put(Marks.CHART, fingerprint);
    component.needs().forEach(need -> labels.put(Marks.NEEDS + need, "true"));
    return labels;
  }

  @Override
  public String toString() {
    return release().toString();
  }
}
