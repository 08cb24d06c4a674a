package dev.slipway.localfleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.state.Folders;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.supply.BinarySupply;
import dev.slipway.localfleet.program.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fleet that SLIPWAY_HOME holds: a hub and its members as processes on this machine. */
public final class LocalFleet {
  private final Map<String, String> environment;
  private final FleetFolder folder;

  public LocalFleet(Map<String, String> environment) {
    this.environment = environment;
    this.folder = new FleetFolder(Folders.of(environment).home());
  }

  /** The kubeconfig of the local hub, if one was started and has not moved. It may be down. */
  public static Optional<Path> hubKubeconfig(Map<String, String> environment) {
    FleetFolder folder = new LocalFleet(environment).folder;
    return Optional.of(folder.hubKubeconfig())
        .filter(file -> Files.exists(file) && folder.moved().isEmpty());
  }

  /**
   * Starts what is missing, and returns once all is Ready.
   *
   * @param notes hears of downloads and changed ports
   * @return warnings
   */
  public List<Finding> up(UpRequest request, Consumer<String> notes, Progress progress)
      throws IOException, InterruptedException {
    try (var _ = folder.lock("slipway up")) {
      hub().finishReplacing();
      folder
          .moved()
          .ifPresent(
              moved -> {
                throw moved.refusal();
              });
      return new Up(folder, environment).run(request, notes, progress);
    }
  }

  /** Stops every process and returns their names. With {@code purge}, deletes all data too. */
  public List<String> down(boolean purge) throws IOException, InterruptedException {
    try (var _ = folder.lock("slipway down")) {
      Set<String> running = folder.daemons().running().keySet();
      Down.plan(folder.daemons(), running).run(Progress.SILENT, Diagnoser.NONE).throwIfFailed();
      if (purge) {
        folder.purge();
      }
      return List.copyOf(running);
    }
  }

  /** The local members. Those that {@code up} made belong to the Fleet "". */
  public List<UpRequest.Guest> members() {
    return folder.shape().stream()
        .flatMap(shape -> shape.members().stream())
        .map(it -> new UpRequest.Guest(it.name(), it.pulls(), it.fleet()))
        .toList();
  }

  /**
   * Stops local members and deletes their data. The simulator stops too, until the next {@link
   * #up}.
   */
  public void remove(Set<String> members) throws IOException, InterruptedException {
    try (var _ = folder.lock("slipway delete")) {
      Set<String> processes = new HashSet<>(Set.of(Programs.SIMULATOR));
      for (String member : members) {
        processes.add(Programs.agentOf(member));
        Stream.of(Component.values()).forEach(component -> processes.add(component.in(member)));
      }
      processes.retainAll(folder.daemons().running().keySet());
      Down.plan(folder.daemons(), processes).run(Progress.SILENT, Diagnoser.NONE).throwIfFailed();
      for (String member : members) {
        folder.purge(member);
      }
      folder.update(shape -> shape.without(members));
    }
  }

  public LocalHub hub() {
    return new LocalHub(folder, environment);
  }

  public FleetStatus status() throws IOException {
    return FleetStatus.of(folder);
  }

  /** The administrator's kubeconfig of the hub or a local member. */
  public Path kubeconfig(String name) {
    folder
        .moved()
        .filter(_ -> name.equals(FleetFolder.HUB))
        .ifPresent(
            moved -> {
              throw moved.refusal();
            });
    List<ControlPlane> planes = folder.planes(shape());
    Path file =
        planes.stream()
            .filter(plane -> plane.name().equals(name))
            .findFirst()
            .orElseThrow(() -> unknown(name, planes))
            .kubeconfig();
    if (Files.notExists(file)) {
      throw absent();
    }
    return file;
  }

  /** The kubectl that matches the hub, pointed at it. */
  public ProcessBuilder kubectl(List<String> arguments, Consumer<String> notes)
      throws IOException, InterruptedException {
    Path kubeconfig = kubeconfig(FleetFolder.HUB);
    List<String> command = new ArrayList<>();
    command.add(Up.binariesOf(shape(), environment, notes).kubectl().toString());
    command.addAll(arguments);
    ProcessBuilder kubectl = new ProcessBuilder(command);
    kubectl.environment().put("KUBECONFIG", kubeconfig.toString());
    kubectl.environment().putIfAbsent("KUBECACHEDIR", folder.path().resolve("kubectl").toString());
    return kubectl;
  }

  /** The local fleet's kubectl if there is such a fleet, and otherwise any that is to be had. */
  public Path anyKubectl(Consumer<String> notes) throws IOException, InterruptedException {
    Optional<Shape> shape = folder.shape();
    return shape.isPresent()
        ? Up.binariesOf(shape.get(), environment, notes).kubectl()
        : new BinarySupply(environment, notes).kubectl();
  }

  private Shape shape() {
    return folder.shape().orElseThrow(this::absent);
  }

  private Failure absent() {
    return new Failure(
        Finding.error(
            "no-local-fleet",
            folder.path().toString(),
            "There is no local fleet yet.",
            "Start one with `slipway up`."));
  }

  private static Failure unknown(String name, List<ControlPlane> planes) {
    String names = planes.stream().map(ControlPlane::name).collect(Collectors.joining(", "));
    return new Failure(
        Finding.error(
            "unknown-cluster",
            name,
            "The local fleet has no control plane of this name.",
            "Name one of these: " + names + "."));
  }
}
