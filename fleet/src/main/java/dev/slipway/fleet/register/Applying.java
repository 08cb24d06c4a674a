package dev.slipway.fleet.register;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.Application;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.agent.AgentSecret;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.join.Join;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Reply;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Gets a cluster a certificate from the hub, with a token. */
record Applying(Registration asked, String authorityPem, Way way) {
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  /** An API server takes a moment to learn of a new token and its rights. */
  private static final Duration NEW_TOKEN = Duration.ofSeconds(3);

  /** A client for the caller to close. */
  KubeClient as(Credentials credentials) {
    return new KubeClient(Endpoint.of(asked.hub().url(), authorityPem, credentials), way.network());
  }

  /** Whether the hub takes this certificate as the cluster's. */
  boolean isAccepted(Identity identity) {
    try (KubeClient hub = as(Credentials.certificate(identity))) {
      return refusal(hub, FleetResources.MEMBERS, asked.cluster().name()).isEmpty();
    }
  }

  /** Throws a {@link Failure} unless there is a token, and the hub takes it. */
  JoinToken checkToken() {
    JoinToken token =
        asked
            .token()
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "token-missing",
                            "--token",
                            "The cluster has no certificate that the hub takes for "
                                + asked.cluster().name()
                                + ", so it needs a token.",
                            Agents.renewal(asked.cluster().name()))));
    try (KubeClient hub = as(Credentials.token(token.reveal()))) {
      if (!Poll.holds(NEW_TOKEN, () -> refusal(hub, Agents.SIGNING_REQUESTS, "none").isEmpty())) {
        throw new Failure(
            Finding.error(
                "token-rejected",
                "--token",
                "The hub does not take the token "
                    + token.id()
                    + ". It has expired, was deleted, is mistyped, or is not for members.",
                "Get another with `slipway fleet token create`."));
      }
    }
    return token;
  }

  /** The certificate is for the founding key, which proves to the hub who asks. */
  Identity certificate(AgentSecret secret, String clusterId, JoinToken token, StepContext step)
      throws InterruptedException {
    Join.Request cluster = asked.cluster();
    Application.Applicant applicant =
        new Application.Applicant(
            Application.Applicant.VERSION,
            clusterId,
            cluster.provider(),
            cluster.region(),
            cluster.zones(),
            cluster.labels());
    AtomicReference<String> issued = new AtomicReference<>("");
    try (KubeClient hub = as(Credentials.token(token.reveal()))) {
      Application application =
          Application.toRegister(
              hub,
              secret.userAs(cluster.name()),
              secret.founding().pair(),
              asked.lifetime(),
              applicant);
      step.await(
          new Wait(
              "the hub to issue a certificate",
              DEADLINE,
              () -> {
                application.certificate().ifPresent(issued::set);
                return requireNonNull(issued.get()).isEmpty()
                    ? pending(hub, application)
                    : Wait.Sighting.READY;
              }));
    }
    return new Identity(requireNonNull(issued.get()), secret.founding().secret());
  }

  private Wait.Sighting pending(KubeClient hub, Application application) {
    if (application.approved()) {
      return Wait.Sighting.notYet(
          "it is approved, and the hub's kube-controller-manager has not signed it");
    }
    // The controllers share a process with this API.
    try (Reply reply = hub.send(Call.get(Paths.groupVersion(FleetResources.CLUSTERS.kind())))) {
      if (reply.status() == 503) {
        throw new Failure(
            Finding.error(
                "hub-controllers-down",
                asked.hub().url(),
                "The hub's API server answers, but its controllers are not running.",
                "Run `slipway doctor` on the hub, mend what it names, and run the same command again."));
      }
    }
    return Wait.Sighting.notYet("its controllers have not approved it");
  }

  /** Empty if the client may read the object, whether or not it is there. */
  private Optional<ApiException> refusal(KubeClient hub, Resource resource, String name) {
    try {
      hub.get(resource, Key.of(name));
      return Optional.empty();
    } catch (ApiException e) {
      if (e.status() == 401 || e.status() == 403) {
        return Optional.of(e);
      }
      throw new Failure(asked.hub().unusable(hub.endpoint(), e, way), e);
    }
  }
}
