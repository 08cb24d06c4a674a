package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.localfleet.LocalFleet;
import dev.slipway.localfleet.UpRequest;
import dev.slipway.localfleet.UpRequest.Guest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The hub of {@code slipway up}, with the Fleet's simulated members. */
public final class LocalSite extends HubSite {
  private final String fleet;
  private final Map<String, String> environment;
  private final LocalFleet local;
  private final List<Guest> guests;

  public LocalSite(FleetSpec fleet, Map<String, String> environment) {
    this.fleet = fleet.name();
    this.environment = environment;
    local = new LocalFleet(environment);
    guests =
        fleet.members().stream()
            .filter(MemberSpec::simulated)
            .map(it -> new Guest(it.name(), it.pulls(), fleet.name()))
            .toList();
  }

  @Override
  Optional<KubeClient> connect() throws IOException {
    if (kubeconfig().isPresent() && !local.status().hubServes()) {
      throw new Failure(
          Finding.error(
              "hub-not-running", HUB, "The local hub is stopped.", "Start it with `slipway up`."));
    }
    return kubeconfig().map(file -> new KubeClient(Kubeconfig.read(file).endpoint()));
  }

  @Override
  public List<Change> changes(HubState state, boolean hostChanges, Onlooker onlooker)
      throws IOException {
    List<Change> changes = new ArrayList<>();
    List<String> stopped = local.status().stopped();
    if (state instanceof HubState.Absent) {
      changes.add(Change.of("hub/start", HUB, "Start a hub on this machine"));
    } else if (state instanceof HubState.Silent || !stopped.isEmpty()) {
      changes.add(
          Change.of(
              "hub/resume",
              HUB,
              "Resume the local fleet" + (stopped.isEmpty() ? "" : ": " + Prose.list(stopped))));
    }
    List<Guest> present = local.members();
    for (Guest guest : guests) {
      Guest namesake =
          present.stream().filter(it -> it.name().equals(guest.name())).findFirst().orElse(null);
      String id = "member/" + guest.name() + "/start";
      if (namesake == null) {
        changes.add(Change.of(id, HUB, "Start the simulated cluster " + guest.name()));
      } else if (namesake.fleet().equals(fleet) && !namesake.equals(guest)) {
        changes.add(
            Change.of(
                id,
                HUB,
                "Run the simulated cluster %s %s an agent"
                    .formatted(guest.name(), guest.pulls() ? "with" : "without")));
      } else if (!namesake.equals(guest)
          && !namesake.equals(new Guest(guest.name(), guest.pulls(), ""))) {
        throw new Failure(
            Finding.error(
                "cluster-name-taken",
                guest.name(),
                "The local fleet has a member of this name, which %s."
                    .formatted(
                        namesake.fleet().isEmpty()
                            ? "`slipway up` runs in the other mode"
                            : "belongs to the Fleet " + namesake.fleet()),
                "Give the member another name."));
      }
    }
    return changes;
  }

  @Override
  public void establish(Onlooker onlooker) throws IOException, InterruptedException {
    if (changes(look(), false, onlooker).isEmpty()) {
      return;
    }
    try {
      up(guests, onlooker);
    } catch (Failure failure) {
      if (!(look() instanceof HubState.Serving)) {
        throw failure;
      }
      // One simulated member's trouble does not keep the others from their workloads.
      failure.findings().forEach(onlooker.findings());
    }
  }

  /** Starts what the local fleet has, and adds nothing. */
  public void resume(Onlooker onlooker) throws IOException, InterruptedException {
    up(List.of(), onlooker);
  }

  private void up(List<Guest> wanted, Onlooker onlooker) throws IOException, InterruptedException {
    OptionalInt numbered =
        local.status().planes().isEmpty() ? OptionalInt.of(0) : OptionalInt.empty();
    local
        .up(
            new UpRequest(numbered, false, List.of(), OptionalInt.empty(), wanted),
            onlooker.notes(),
            onlooker.progress().get())
        .stream()
        // Who is a member, and whether it is Ready, is judged next.
        .filter(finding -> !Set.of("member-unjoined", "cluster-not-ready").contains(finding.code()))
        .forEach(onlooker.findings());
  }

  @Override
  public List<Change> removal(boolean shared) {
    List<Change> changes = new ArrayList<>();
    own()
        .forEach(
            name ->
                changes.add(
                    new Change(
                        "member/" + name + "/purge",
                        HUB,
                        "Stop the simulated cluster " + name + ", and delete its data",
                        List.of(),
                        true)));
    if (goes(shared)) {
      changes.add(
          new Change("hub/purge", HUB, "Stop the local hub, and delete its data", List.of(), true));
    }
    return changes;
  }

  @Override
  public void remove(boolean shared, Onlooker onlooker) throws IOException, InterruptedException {
    if (goes(shared)) {
      var _ = local.down(true);
    } else if (!own().isEmpty()) {
      local.remove(own());
      resume(onlooker);
    }
  }

  /** Also those that have left the Fleet since, which no omission stops. */
  private Set<String> own() {
    return local.members().stream()
        .filter(it -> it.fleet().equals(fleet))
        .map(Guest::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private boolean goes(boolean shared) {
    return !shared && kubeconfig().isPresent() && own().size() == local.members().size();
  }

  @Override
  public Optional<Path> kubeconfig() {
    return LocalFleet.hubKubeconfig(environment);
  }

  @Override
  public String place() {
    return "this machine";
  }
}
