package dev.slipway.components.platform;

import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import java.util.List;
import java.util.stream.Collectors;

/** Names components' charts for people. */
public final class Charts {
  private Charts() {}

  /** Such as "kube-prometheus-stack 88.5.3, dcgm-exporter 4.8.2". */
  public static String of(Component component) {
    return component.units().stream()
        .map(Unit::source)
        .map(ChartStore::describe)
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** Such as "console (headlamp 0.45.0), gatekeeper (gatekeeper 3.23.0)", or "nothing". */
  public static String of(List<Component> components) {
    List<String> all =
        components.stream()
            .filter(component -> !component.units().isEmpty())
            .map(component -> component.name() + " (" + of(component) + ")")
            .toList();
    return all.isEmpty() ? "nothing" : String.join(", ", all);
  }
}
