package dev.slipway.fleet.register;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.way.Addresses;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.agent.AgentSecret;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Side;
import dev.slipway.fleet.member.AgentState;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Makes a cluster a pull member. Its key is stored before the hub hears of it, so running it again
 * resumes an interrupted registration, and repairs or upgrades a finished one. It has succeeded
 * only once the agent itself has reached the hub with these very settings.
 */
public final class Register implements Diagnoser {
  private static final String CONTACT = "contact";
  private static final Duration DEADLINE = Duration.ofMinutes(10);

  /** For so long, a Cluster may still show what was wrong before. */
  private static final Duration AFTERMATH = Duration.ofSeconds(60);

  /**
   * What is there before anything changes.
   *
   * @param token empty if the cluster's certificate still serves
   * @param image "" if the user runs the agent
   */
  private record Facts(
      String clusterId,
      Optional<AgentSecret> before,
      Applying hub,
      Optional<JoinToken> token,
      String image) {}

  private final KubeClient member;
  private final Registration asked;
  private final Way way;
  private final AgentInstall install;
  private final String name;

  /**
   * Connects to nothing yet.
   *
   * @param member with the user's own credential, which is used here and never stored
   */
  public Register(KubeClient member, Registration asked, Way way) {
    this.member = member;
    this.asked = asked;
    this.way = way;
    install = new AgentInstall(member);
    name = asked.cluster().name();
  }

  /**
   * Looks at both sides, and changes nothing. Throws a {@link Failure} with what stands in the way.
   */
  public List<Step> plan() {
    Facts facts = observe();
    Step admit =
        Step.of(
            "admit",
            name,
            facts.token().isPresent() ? "Get a certificate from the hub" : "Keep its certificate",
            step -> admit(facts, step));
    Step contact =
        Step.of(
            CONTACT,
            name,
            asked.ownAgent() ? "Hear from the agent" : "Run the agent",
            step -> contact(facts, step));
    Step ready = Step.of("ready", name, "Become Ready", step -> becomeReady(facts.hub(), step));
    return List.of(admit, contact.after(admit.id()), ready.after(contact.id()));
  }

  @Override
  public List<Diagnoser.Cause> diagnose(Step waiting) throws InterruptedException {
    return waiting.id().equals(CONTACT) ? faults() : List.of();
  }

  /** What keeps the agent's pod from running. */
  public List<Diagnoser.Cause> faults() throws InterruptedException {
    return asked.ownAgent() ? List.of() : install.faults();
  }

  private Facts observe() {
    Names.check(name);
    List<Finding> findings = new ArrayList<>();
    String id;
    Optional<AgentSecret> before;
    String image;
    try {
      id = Side.idOf(member);
      before = AgentSecret.read(member);
      image =
          asked.ownAgent()
              ? ""
              : Optional.of(asked.image())
                  .filter(it -> !it.isEmpty())
                  .or(install::image)
                  .orElse("");
      if (!asked.ownAgent()) {
        checkPod(image, findings);
      }
    } catch (ApiException e) {
      throw new Failure(Side.MEMBER.explain(member, e), e);
    }
    try {
      Applying hub = new Applying(asked, authority(before.map(AgentSecret::route)), way);
      boolean admitted = before.map(AgentSecret::identity).filter(hub::isAccepted).isPresent();
      Facts facts =
          new Facts(
              id, before, hub, admitted ? Optional.empty() : Optional.of(hub.checkToken()), image);
      if (findings.isEmpty()) {
        return facts;
      }
    } catch (Failure e) {
      findings.addAll(e.findings());
    }
    throw new Failure(findings);
  }

  private void checkPod(String image, List<Finding> findings) {
    if (image.isEmpty()) {
      findings.add(
          Finding.error(
              "agent-image-missing",
              "--image",
              "The agent runs from Slipway's image, and none is named.",
              "Give --image what `slipway image push REGISTRY` prints. To run `slipway fleet agent` yourself, add --own-agent."));
    }
    if (asked.proxy().isEmpty() && Addresses.isLoopback(asked.hubForAgent().host())) {
      findings.add(
          Finding.error(
              "hub-address-local",
              asked.hubForAgent().url(),
              "In the agent's pod, " + asked.hubForAgent().url() + " would mean that pod itself.",
              "Give --hub-address an address of the hub that the cluster's pods can reach. To run `slipway fleet agent` on this machine, add --own-agent."));
    }
    if (!Side.grantsAll(member)) {
      findings.add(
          Finding.error(
              "member-forbidden",
              member.endpoint().url(),
              "The agent needs all rights on the member, and this user does not have them to give.",
              "Use the kubeconfig of a user with the role cluster-admin."));
    }
  }

  private String authority(Optional<AgentSecret.Route> known) {
    if (asked.hashes().isEmpty()) {
      return known
          .map(AgentSecret.Route::authorityPem)
          .orElseThrow(
              () ->
                  new Failure(
                      Finding.error(
                          "hub-ca-hash-missing",
                          "--discovery-token-ca-cert-hash",
                          "Without the hash of its CA, the hub cannot be told from an impostor.",
                          "Use the command that `slipway fleet token create --print-register-command` prints.")));
    }
    String authority = asked.hub().authority(asked.hashes(), way);
    if (known
        .filter(
            route ->
                Collections.disjoint(
                    Pem.certificates(route.authorityPem()), Pem.certificates(authority)))
        .isPresent()) {
      throw new Failure(
          Finding.error(
              "agent-of-other-hub",
              name,
              "The cluster is registered with another hub already, as " + known.get() + ".",
              "First run `slipway fleet unregister "
                  + known.get().cluster()
                  + "` for that hub; with --agent-only if it is gone."));
    }
    return authority;
  }

  private void admit(Facts facts, StepContext step) throws InterruptedException {
    install.makeHome();
    AgentSecret keyed = AgentSecret.change(member, UnaryOperator.identity());
    Optional<Identity> issued =
        facts.token().isEmpty()
            ? Optional.empty()
            : Optional.of(
                facts.hub().certificate(keyed, facts.clusterId(), facts.token().get(), step));
    if (issued.isPresent()) {
      step.await(
          new Wait(
              "the hub to grant the agent its rights",
              Duration.ofMinutes(2),
              () -> new Wait.Sighting(facts.hub().isAccepted(issued.get()), "")));
    }
    AgentSecret.Route route =
        new AgentSecret.Route(
            name, asked.hubForAgent().url(), facts.hub().authorityPem(), asked.proxy());
    AgentSecret.change(
        member, stored -> issued.map(stored::with).orElse(stored).with(route, asked.lifetime()));
  }

  private void contact(Facts facts, StepContext step) throws InterruptedException {
    if (!asked.ownAgent()) {
      install.apply(facts.image());
    }
    AgentSecret told = AgentSecret.read(member).orElseThrow();
    try {
      step.await(
          new Wait(
              "the agent to reach the hub", DEADLINE, () -> hear(told.attempt(), facts.image())));
    } catch (Failure e) {
      Optional<AgentSecret.Route> earlier =
          facts
              .before()
              .map(AgentSecret::route)
              .filter(route -> route.cluster().equals(name) && !route.equals(told.route()));
      if (earlier.isPresent()) {
        AgentSecret.change(member, stored -> stored.with(earlier.get(), asked.lifetime()));
        step.report(
            Finding.info(
                "agent-address-restored",
                name,
                "The agent uses " + earlier.get().server() + " again, as it did before.",
                "Register again once the new address works."));
      }
      throw e;
    }
  }

  private Wait.Sighting hear(String attempt, String image) {
    AgentState state =
        AgentState.read(member).filter(it -> it.attempt().equals(attempt)).orElse(null);
    if (state == null) {
      return Wait.Sighting.notYet(
          asked.ownAgent()
              ? "none has spoken; start `slipway fleet agent` with the cluster's kubeconfig"
              : "its pod has not spoken yet");
    }
    if (state.problem() != null) {
      throw new Failure(state.problem().finding());
    }
    return new Wait.Sighting(
        asked.ownAgent() || install.runsAs(state.holder(), image),
        "its new pod has not taken over yet");
  }

  private void becomeReady(Applying applying, StepContext step) throws InterruptedException {
    long since = System.nanoTime();
    try (KubeClient hub =
        applying.as(
            Credentials.certificate(
                requireNonNull(AgentSecret.read(member).orElseThrow().identity())))) {
      Supplier<Cluster> stored =
          () -> Cluster.of(hub.get(FleetResources.MEMBERS, Key.of(name)).orElseThrow());
      step.await(
          new Wait(
              "the hub to find " + name + " Ready",
              DEADLINE,
              () -> {
                Cluster cluster = stored.get();
                String why =
                    Condition.find(cluster.status().conditions(), "Ready")
                        .map(Condition::message)
                        .orElse("It has no status.");
                if (!cluster.ready() && System.nanoTime() - since > AFTERMATH.toNanos()) {
                  throw new Failure(
                      Finding.error(
                          "member-not-ready",
                          name,
                          "The cluster is registered, but not Ready. " + why,
                          "Mend that; the agent keeps trying, and needs no second registration."));
                }
                return new Wait.Sighting(cluster.ready(), why);
              }));
      if (!isDescribedAs(stored.get(), asked.cluster())) {
        step.report(
            Finding.warning(
                "cluster-description-kept",
                name,
                "The Cluster keeps its labels and topology, which differ from those given. Only a first registration sets them.",
                "Change them on the hub: `kubectl edit cluster " + name + "`."));
      }
    }
  }

  private static boolean isDescribedAs(Cluster cluster, Join.Request given) {
    return List.of("", cluster.spec().provider()).contains(given.provider())
        && List.of("", cluster.spec().region()).contains(given.region())
        && cluster.spec().allZones().containsAll(given.zones())
        && cluster.object().labels().entrySet().containsAll(given.labels().entrySet());
  }
}
