package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds all that stands in the way of a join. It changes nothing. */
final class Preflight {
  private record Fleet(String hubId, List<Cluster> clusters) {}

  private final KubeClient hub;
  private final KubeClient member;
  private final List<Finding> findings = new ArrayList<>();

  Preflight(KubeClient hub, KubeClient member) {
    this.hub = hub;
    this.member = member;
  }

  /** The Cluster to store, or else a {@link Failure}. */
  Enrolment check(Join.Request request) {
    Names.check(request.name());
    Optional<Fleet> fleet = ask(Side.HUB, hub, this::readFleet);
    Optional<String> id = ask(Side.MEMBER, member, this::readMember);
    if (fleet.isEmpty() || id.isEmpty()) {
      throw new Failure(findings);
    }
    checkIdentity(request.name(), id.get(), fleet.get());
    Enrolment enrolment = new Enrolment(hub, request, id.get(), member.endpoint());
    if (findings.isEmpty()) {
      rehearse(request.name(), enrolment);
    }
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
    return enrolment;
  }

  private <T> Optional<T> ask(Side side, KubeClient client, Supplier<T> question) {
    try {
      return Optional.of(question.get());
    } catch (ApiException e) {
      findings.add(side.explain(client, e));
    } catch (Failure failure) {
      findings.addAll(failure.findings());
    }
    return Optional.empty();
  }

  private Fleet readFleet() {
    String hubId = Side.idOf(hub);
    Side.requireHub(hub);
    List<KubeObject> clusters = hub.list(FleetResources.MEMBERS, Query.ALL);
    return new Fleet(hubId, clusters.stream().map(Cluster::of).toList());
  }

  private String readMember() {
    String url = member.endpoint().url();
    if (!url.regionMatches(true, 0, "https://", 0, "https://".length())) {
      throw new Failure(
          Finding.error(
              "member-not-https",
              url,
              "The hub would send its token to this address unencrypted.",
              "Use a kubeconfig with the https address of the cluster's API server."));
    }
    String id = Side.idOf(member);
    checkRights();
    checkServerName();
    if (member
        .get(Resource.NAMESPACES, Key.of(Marks.CLUSTER_NAMESPACE))
        .filter(KubeObject::terminating)
        .isPresent()) {
      refuse(
          "member-namespace-terminating",
          url,
          "The namespace " + Marks.CLUSTER_NAMESPACE + " is being deleted on the member.",
          "Join once it is gone.");
    }
    return id;
  }

  private void checkRights() {
    if (!Side.grantsAll(member)) {
      refuse(
          "member-forbidden",
          member.endpoint().url(),
          "The hub needs all rights on the member, and this user does not have them to give.",
          "Use the kubeconfig of a user with the role cluster-admin.");
    }
  }

  /** A Cluster has no field for it, which does no harm if the certificate names the address too. */
  private void checkServerName() {
    Endpoint given = member.endpoint();
    if (given.serverName().isEmpty()) {
      return;
    }
    try (KubeClient plain = new KubeClient(HubSecret.route(given, given.credentials()))) {
      Side.idOf(plain);
    } catch (ApiException e) {
      refuse(
          "member-server-name",
          given.url(),
          "The kubeconfig relies on tls-server-name "
              + given.serverName()
              + ", which a Cluster cannot hold. Without it, Slipway "
              + e.getMessage()
              + ".",
          "Use an address that the API server's certificate names, or add this one to it.");
    }
  }

  private void checkIdentity(String name, String id, Fleet fleet) {
    if (id.equals(fleet.hubId())) {
      refuse(
          "member-is-hub",
          name,
          "The cluster at " + member.endpoint().url() + " is the hub itself.",
          "Name the member with --cluster-kubeconfig and --cluster-context.");
    }
    for (Cluster other : fleet.clusters()) {
      // One made by hand has no ID until the hub has reached it.
      boolean same =
          other.spec().id().isEmpty()
              ? other.spec().apiEndpoint().equals(member.endpoint().url())
              : other.spec().id().equals(id);
      if (other.name().equals(name)) {
        checkNamesake(other, same);
      } else if (same) {
        refuse(
            "cluster-already-joined",
            name,
            "This cluster is already a member, as " + other.name() + ".",
            "Use that name, or first run `slipway fleet unjoin " + other.name() + "`.");
      }
    }
  }

  private void checkNamesake(Cluster namesake, boolean same) {
    String name = namesake.name();
    if (namesake.object().terminating()) {
      refuse(
          "cluster-being-deleted",
          name,
          "The Cluster " + name + " is being deleted.",
          "Run `slipway fleet unjoin " + name + "`, which waits until it is gone, then join.");
    } else if (namesake.pulls() && !Agents.keyOf(namesake.object()).isEmpty()) {
      refuse(
          "cluster-name-taken",
          name,
          "The name " + name + " belongs to a member in Pull mode.",
          "Choose another name, or first run `slipway fleet unregister "
              + name
              + "`, which leaves its workloads running.");
    } else if (!same) {
      refuse(
          "cluster-name-taken",
          name,
          "The name "
              + name
              + " belongs to another cluster, at "
              + namesake.spec().apiEndpoint()
              + ".",
          "Choose another name, or first run `slipway fleet unjoin " + name + "`.");
    }
  }

  /** Lets the hub judge the labels, the topology and the user's rights, by a dry run. */
  private void rehearse(String name, Enrolment enrolment) {
    try {
      if (HubSecret.isAnothers(hub, name)) {
        refuse(
            "cluster-secret-taken",
            name,
            "The hub has a Secret " + HubSecret.key(name) + " that no join made.",
            "Choose another name, or delete that Secret.");
      }
      enrolment.rehearse();
    } catch (ApiException e) {
      if (e.status() == 422 || e.status() == 400) {
        refuse(
            "cluster-invalid",
            name,
            "The hub refuses the Cluster: " + e.getMessage(),
            "Correct the value that it names.");
      } else {
        findings.add(Side.HUB.explain(hub, e));
      }
    }
  }

  private void refuse(String code, String subject, String message, String fix) {
    findings.add(Finding.error(code, subject, message, fix));
  }
}
