package dev.slipway.localfleet;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.local.Binaries;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Loopback;
import dev.slipway.local.supply.BinarySupply;
import dev.slipway.localfleet.program.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One {@code up}: settles the fleet's shape, then runs its plan. */
final class Up {
  /** A port can be lost between its choice and its server's start. */
  private static final int ATTEMPTS = 3;

  private final FleetFolder folder;
  private final Map<String, String> environment;

  Up(FleetFolder folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
  }

  /** Returns the warnings, once all is Ready. */
  List<Finding> run(UpRequest request, Consumer<String> notes, Progress progress)
      throws IOException, InterruptedException {
    Shape shape =
        folder
            .shape()
            .map(stored -> stored.grownBy(request, () -> portBeside(stored)))
            .orElseGet(() -> Shape.first(request, Loopback::freePort));
    List<String> local = folder.planes(shape).stream().map(ControlPlane::name).toList();
    Map<String, Endpoint> contexts = Contexts.resolve(request.contexts(), local, environment);
    folder.save(shape.withBinaries(binariesOf(shape, environment, notes)));
    Programs programs = new Programs(folder.path(), environment);

    for (int attempt = 1; ; attempt++) {
      Shape current = replaceTakenPorts(notes);
      UpPlan.prepare(folder, current);
      try (KubeClient hub = MemberSteps.clientOf(folder.hub(current))) {
        Report report =
            new UpPlan(folder, current, programs, hub)
                .plan(contexts)
                .run(progress, new UpDoctor(folder.planes(current), hub));
        if (attempt == ATTEMPTS || !lostAPort(report)) {
          report.throwIfFailed();
          return Stream.concat(report.findings().stream(), unready(hub)).toList();
        }
      }
    }
  }

  /** A fleet keeps its binaries unless the user names others: etcd's data fits few versions. */
  static Binaries binariesOf(Shape shape, Map<String, String> environment, Consumer<String> notes)
      throws IOException, InterruptedException {
    Optional<Binaries> known =
        Binaries.named(environment)
            .or(
                () ->
                    Optional.of(shape.binaries())
                        .filter(path -> !path.isEmpty())
                        .map(path -> new Binaries(Path.of(path)))
                        .filter(binaries -> binaries.missing().isEmpty()));
    return known.isPresent() ? known.get() : new BinarySupply(environment, notes).obtain();
  }

  private Shape replaceTakenPorts(Consumer<String> notes) throws IOException {
    Set<String> running = folder.daemons().running().keySet();
    folder.update(
        shape ->
            shape.withPorts(
                (process, port) -> {
                  if (running.contains(process) || Loopback.isFree(port)) {
                    return port;
                  }
                  int other = portBeside(shape);
                  notes.accept(
                      "Port %d is taken, so %s moves to %d.".formatted(port, process, other));
                  return other;
                }));
    return folder.shape().orElseThrow();
  }

  /** A free port that no stopped process of the fleet will want back. */
  private static int portBeside(Shape shape) {
    return IntStream.generate(Loopback::freePort)
        .filter(port -> !shape.uses(port))
        .findFirst()
        .orElseThrow();
  }

  private static boolean lostAPort(Report report) {
    return report.findings().stream().anyMatch(it -> it.code().equals(Supervisor.PORT_TAKEN));
  }

  /** Clusters that were joined earlier may be down for good, so they hold up no start. */
  private static Stream<Finding> unready(KubeClient hub) {
    return hub.list(FleetResources.MEMBERS, Query.ALL).stream()
        .map(Cluster::of)
        .filter(cluster -> !cluster.ready() && !cluster.object().terminating())
        .map(
            cluster ->
                Finding.warning(
                    "cluster-not-ready",
                    cluster.name(),
                    "This Cluster is not Ready: " + Sightings.whyNotReady(cluster),
                    "Bring it back, or remove it with `slipway fleet unjoin %s`."
                        .formatted(cluster.name())));
  }
}
