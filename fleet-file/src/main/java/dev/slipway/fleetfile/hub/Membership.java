package dev.slipway.fleetfile.hub;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.admit.JoinTokens;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.join.Retreat;
import dev.slipway.fleet.join.Side;
import dev.slipway.fleet.join.Unjoin;
import dev.slipway.fleet.join.Waits;
import dev.slipway.fleet.register.AgentInstall;
import dev.slipway.fleet.register.HubAddress;
import dev.slipway.fleet.register.Register;
import dev.slipway.fleet.register.Registration;
import dev.slipway.fleet.register.Unregister;
import dev.slipway.fleetfile.plan.Contact;
import dev.slipway.fleetfile.plan.Description;
import dev.slipway.fleetfile.plan.MemberPlan;
import dev.slipway.fleetfile.plan.MemberTask;
import dev.slipway.fleetfile.site.Ways;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Reads a Fleet's members, and carries out a {@link MemberPlan} with the machinery of the {@code
 * fleet} commands.
 */
public final class Membership {
  private final FleetSpec fleet;
  private final Ways ways;
  private final Map<String, Register> registering = new ConcurrentHashMap<>();

  public Membership(FleetSpec fleet, Ways ways) {
    this.fleet = fleet;
    this.ways = ways;
  }

  public static List<Cluster> stored(KubeClient hub) {
    return hub.list(FleetResources.MEMBERS, Query.ALL).stream().map(Cluster::of).toList();
  }

  /** Asks all members at once. */
  public Map<String, Contact> contacts() throws InterruptedException {
    return Together.<String, Contact>each(
            fleet.memberNames(), name -> contact(member(name).orElseThrow()))
        .orFail();
  }

  private Contact contact(MemberSpec member) {
    try (KubeClient client = ways.connect(member.source(), member.name())) {
      try {
        return new Contact.Reached(
            Side.idOf(client), member.pulls() ? new AgentInstall(client).image().orElse("") : "");
      } catch (ApiException e) {
        return new Contact.Unreached(List.of(Side.MEMBER.explain(client, e)));
      }
    } catch (Failure failure) {
      return new Contact.Unreached(failure.findings());
    }
  }

  /** One member's failure stops no other. Returns what was found. */
  public List<Finding> run(KubeClient hub, MemberPlan plan, Supplier<Progress> progress)
      throws InterruptedException {
    List<Finding> findings = new ArrayList<>();
    // Leavers first: a member that was renamed can join only once its old name is gone.
    for (boolean leaving : List.of(true, false)) {
      List<Step> steps =
          plan.tasks().stream()
              .filter(task -> leaving == (task.action() == MemberTask.Action.LEAVE))
              .map(
                  task ->
                      Step.of(
                          task.name(),
                          task.name(),
                          task.description(),
                          step -> perform(hub, task, step)))
              .toList();
      if (!steps.isEmpty()) {
        findings.addAll(Plan.of(steps).run(progress.get(), this::diagnose).findings());
      }
    }
    return findings;
  }

  private List<Diagnoser.Cause> diagnose(Step waiting) throws InterruptedException {
    Register register = registering.get(waiting.id());
    return register == null ? List.of() : register.faults();
  }

  private void perform(KubeClient hub, MemberTask task, StepContext step)
      throws IOException, InterruptedException {
    Optional<MemberSpec> member = member(task.name());
    switch (task.action()) {
      case LEAVE -> leave(hub, task.name(), step);
      case DESCRIBE -> describe(hub, member.orElseThrow());
      case JOIN, REPAIR -> join(hub, member.orElseThrow(), step);
      case REJOIN -> {
        requireWayIn(hub, member.orElseThrow());
        leave(hub, task.name(), step);
        join(hub, member.orElseThrow(), step);
      }
    }
  }

  private void join(KubeClient hub, MemberSpec member, StepContext step)
      throws IOException, InterruptedException {
    // With its labels from the start, so that no policy meets it without them.
    Join.Request request =
        hub.get(FleetResources.MEMBERS, Key.of(member.name())).isPresent()
            ? Join.Request.named(member.name())
            : new Join.Request(
                member.name(), member.provider(), member.region(), member.zones(), member.labels());
    try (KubeClient client = ways.connect(member.source(), member.name())) {
      if (member.pulls()) {
        register(hub, client, member, request, step);
        return;
      }
      Retreat retreat = new Retreat(hub, member.name());
      retreat.remember();
      new Join(hub, client).run(request).forEach(step::report);
      describe(hub, member);
      retreat.unless(Waits.untilReady(hub, member.name()), step);
    }
  }

  private void register(
      KubeClient hub, KubeClient client, MemberSpec member, Join.Request request, StepContext step)
      throws IOException, InterruptedException {
    ClusterInfo info = addressOf(hub, member);
    HubAddress address = HubAddress.parse(info.server());
    JoinTokens tokens = new JoinTokens(hub);
    JoinToken token = tokens.create(Duration.ofHours(1), member.name(), "slipway apply");
    try {
      tokens.prove(token).ifPresent(step::report);
      Register register =
          new Register(
              client,
              member.simulated()
                  ? Registration.beside(request, address, token, info.hashes())
                  : new Registration(
                      request,
                      address,
                      address,
                      "",
                      Optional.of(token),
                      info.hashes(),
                      Registration.USUAL_LIFETIME,
                      fleet.image(),
                      false),
              Way.of(ways.environment()));
      List<Step> parts = register.plan();
      for (Step part : parts) {
        // An earlier pod's faults say nothing until the first part has told the agent its way.
        if (!part.needs().isEmpty()) {
          registering.put(member.name(), register);
        }
        step.status(part.description());
        part.action().run(step);
        describe(hub, member);
      }
    } finally {
      registering.remove(member.name());
      tokens.delete(token.id());
    }
  }

  /** So that a member which works does not leave, only to find that it cannot come back. */
  private void requireWayIn(KubeClient hub, MemberSpec member) {
    if (contact(member) instanceof Contact.Unreached(List<Finding> why)) {
      throw new Failure(why);
    }
    if (member.pulls()) {
      var _ = addressOf(hub, member);
    }
  }

  private static ClusterInfo addressOf(KubeClient hub, MemberSpec member) {
    return ClusterInfo.read(hub)
        .orElseThrow(
            () ->
                new Failure(
                    Finding.error(
                        "hub-address-unknown",
                        member.name(),
                        "The hub publishes no address that an agent could call.",
                        "Expose the hub by a node port or a load balancer, or use `mode: Push`.")));
  }

  private void describe(KubeClient hub, MemberSpec member) {
    hub.get(FleetResources.MEMBERS, Key.of(member.name()))
        .flatMap(cluster -> Description.of(fleet.name(), member, cluster))
        .ifPresent(
            description ->
                hub.merge(FleetResources.MEMBERS, Key.of(member.name()), description.patch()));
  }

  private void leave(KubeClient hub, String name, StepContext step)
      throws IOException, InterruptedException {
    Cluster cluster = hub.get(FleetResources.MEMBERS, Key.of(name)).map(Cluster::of).orElse(null);
    if (cluster == null) {
      return;
    }
    Optional<KubeClient> own =
        member(name)
            .filter(
                it ->
                    contact(it) instanceof Contact.Reached reached
                        && reached.id().equals(cluster.spec().id()))
            .map(it -> ways.connect(it.source(), name));
    try {
      if (cluster.pulls() && own.isPresent()) {
        for (Step part : new Unregister(own.get(), name).from(hub, false)) {
          part.action().run(step);
        }
        return;
      }
      Unjoin.Departure departure = new Unjoin(hub, own).begin(name, false);
      departure.strandedWorkloads().ifPresent(step::report);
      step.await(Waits.untilGone(hub, departure));
      departure.finish().forEach(step::report);
    } finally {
      own.ifPresent(KubeClient::close);
    }
  }

  private Optional<MemberSpec> member(String name) {
    return fleet.members().stream().filter(it -> it.name().equals(name)).findFirst();
  }
}
