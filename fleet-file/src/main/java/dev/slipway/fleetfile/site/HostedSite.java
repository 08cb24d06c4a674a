package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.spec.HubSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Turn;
import dev.slipway.hosting.install.Draft;
import dev.slipway.hosting.install.Installation;
import dev.slipway.hosting.install.Removal;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hub that runs as pods of a cluster, as {@code fleet init} makes it. */
public final class HostedSite extends HubSite {
  private final HubSpec.Hosted spec;
  private final String hostName;
  private final Ways ways;
  private final Supplier<Optional<Access>> way;
  private volatile @Nullable Path kubeconfig;

  /**
   * Connects to nothing yet.
   *
   * @param way a new connection to the host at each call; empty while the host is not built
   */
  public HostedSite(
      HubSpec.Hosted spec, String hostName, Ways ways, Supplier<Optional<Access>> way) {
    this.ways = ways;
    this.spec = spec;
    this.hostName = hostName;
    this.way = way;
  }

  @Override
  Optional<KubeClient> connect() throws IOException, InterruptedException {
    Access access = way.get().orElse(null);
    if (access == null) {
      return Optional.empty();
    }
    Host host = access.host();
    try (KubeClient client = host.client()) {
      // They are installed last and removed first.
      if (client
          .get(Part.CONTROLLERS.resource(), Part.CONTROLLERS.key(host.namespace()))
          .isEmpty()) {
        return Optional.empty();
      }
      Access.Proved proved = access.prove(_ -> {});
      kubeconfig = proved.kubeconfig();
      return Optional.of(proved.connect());
    }
  }

  @Override
  public List<Change> changes(HubState state, boolean hostChanges, Onlooker onlooker)
      throws InterruptedException {
    String verb =
        state instanceof HubState.Absent ? "Install the hub" : "Bring the hub to its settings";
    List<Change> later =
        List.of(
            Change.of(
                "hub/install",
                HUB,
                "%s in %s, from %s".formatted(verb, place(), spec.wishes().images().slipway())));
    try {
      Access access = way.get().orElse(null);
      if (access == null) {
        return later;
      }
      try (var _ = access.host().client()) {
        Draft draft = draft(access);
        draft.warnings().forEach(onlooker.findings());
        List<Change> changes =
            new Installation(access, draft).changes().stream().map(it -> shown(it, false)).toList();
        return changes.isEmpty() && !(state instanceof HubState.Serving)
            ? List.of(
                Change.of(
                    "hub/await", HUB, "Wait for the hub, which does not answer, or name the cause"))
            : changes;
      }
    } catch (Failure | ApiException e) {
      if (hostChanges) {
        return later;
      }
      throw e;
    }
  }

  @Override
  public void establish(Onlooker onlooker) throws IOException, InterruptedException {
    Access access =
        way.get()
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "cluster-not-built",
                            hostName,
                            "The hub's host is not built yet.",
                            "Mend what stopped its build, and run the same command again.")));
    Host host = access.host();
    try (var _ = host.client()) {
      Draft draft = draft(access);
      draft.warnings().forEach(onlooker.findings());
      if (new Installation(access, draft).changes().isEmpty()
          && look() instanceof HubState.Serving) {
        return;
      }
      host.createNamespace();
      // Drafted again, since another run may have made the CAs while this one waited.
      access
          .turn()
          .take(
              onlooker.notes(),
              () ->
                  host.run(
                      new Installation(access, draft(access)).steps(), onlooker.progress().get()))
          .forEach(onlooker.findings());
    }
  }

  private Draft draft(Access access) throws InterruptedException {
    return Draft.of(access.host(), spec.wishes(), Optional.empty(), access.seat().environment());
  }

  @Override
  public List<Change> removal(boolean shared) {
    Access access = shared ? null : way.get().orElse(null);
    if (access == null) {
      return List.of();
    }
    try (var _ = access.host().client()) {
      return Stream.concat(
              new Removal(access, true).changes().stream().map(it -> shown(it, true)),
              Removal.ofNamespace(access.host()).stream()
                  .map(
                      step ->
                          new Change("hub/" + step.id(), HUB, step.description(), List.of(), true)))
          .toList();
    }
  }

  @Override
  public void remove(boolean shared, Onlooker onlooker) throws IOException, InterruptedException {
    Access access = shared ? null : way.get().orElse(null);
    if (access == null) {
      return;
    }
    Host host = access.host();
    try (var _ = host.client()) {
      Optional<Step> namespace = Removal.ofNamespace(host);
      if (!new Removal(access, true).changes().isEmpty()) {
        Turn.Work<List<Finding>> removal =
            () -> host.run(new Removal(access, true).steps(), onlooker.progress().get());
        // Without its namespace, a hub has no lock, and nothing left but volumes.
        (host.takesObjects() ? access.turn().take(onlooker.notes(), removal) : removal.run())
            .forEach(onlooker.findings());
      }
      host.run(namespace.stream().toList(), onlooker.progress().get());
    }
  }

  private static Change shown(dev.slipway.hosting.host.Change change, boolean removal) {
    return new Change("hub/" + change.id(), HUB, change.description(), change.objects(), removal);
  }

  @Override
  public Optional<Path> kubeconfig() {
    return Optional.ofNullable(kubeconfig);
  }

  @Override
  Optional<String> identity() {
    return spec.host() instanceof Source.Existing host
        ? ways.identity(host).map(it -> "the namespace %s of %s".formatted(spec.namespace(), it))
        : super.identity();
  }

  @Override
  public String place() {
    return "the namespace %s of %s".formatted(spec.namespace(), hostName);
  }
}
