package dev.slipway.localfleet;

import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Role;
import dev.slipway.local.daemon.ProcessId;
import dev.slipway.localfleet.program.Programs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the local fleet consists of, and which of its processes run.
 *
 * @param planes the hub and the local members; none before the first {@code up}
 * @param stopped the processes that belong to it and do not run
 */
public record FleetStatus(
    List<Plane> planes, boolean simulated, List<Running> processes, List<String> stopped) {

  /** A control plane, with the path of its administrator's kubeconfig. */
  public record Plane(String name, String server, String kubeconfig) {}

  public record Running(String name, long pid) {}

  static FleetStatus of(FleetFolder folder) throws IOException {
    Optional<Shape> shape = folder.shape();
    List<ControlPlane> planes = shape.map(folder::planes).orElse(List.of());
    boolean simulated = shape.filter(Shape::simulated).isPresent();
    List<String> expected = new ArrayList<>();
    for (ControlPlane plane : planes) {
      plane.role().components().forEach(component -> expected.add(component.in(plane.name())));
      if (plane.role() == Role.HUB) {
        expected.add(Programs.HUB_CONTROLLERS);
      }
    }
    shape.stream()
        .flatMap(it -> it.members().stream())
        .filter(Shape.Member::pulls)
        .forEach(member -> expected.add(Programs.agentOf(member.name())));
    if (simulated) {
      expected.add(Programs.SIMULATOR);
    }
    Map<String, ProcessId> running = folder.daemons().running();
    return new FleetStatus(
        planes.stream()
            .map(it -> new Plane(it.name(), it.url(), it.kubeconfig().toString()))
            .toList(),
        simulated,
        running.entrySet().stream()
            .sorted(Comparator.comparingInt(it -> expected.indexOf(it.getKey())))
            .map(it -> new Running(it.getKey(), it.getValue().pid()))
            .toList(),
        expected.stream().filter(name -> !running.containsKey(name)).toList());
  }

  public boolean hubServes() {
    String apiserver = Component.APISERVER.in(FleetFolder.HUB);
    return processes.stream().anyMatch(process -> process.name().equals(apiserver));
  }
}
