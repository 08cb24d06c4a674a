package dev.slipway.fleet.doctor;

import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.way.Walk;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.door.ClusterProxy;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;

/** Calls on members as the hub would, but from this machine. It only reads. */
record Visitor(KubeClient hub, Way way) {
  HubFacts.Visit visit(Cluster member) {
    ClusterSpec.SecretReference reference = member.spec().secretRef();
    if (member.spec().syncMode() == ClusterSpec.SyncMode.PULL) {
      return HubFacts.Visit.NONE;
    }
    if (reference == null) {
      return lacking("it has no `spec.secretRef`");
    }
    try {
      String secret = "the Secret " + keyOf(reference) + ", which its `spec.secretRef` names,";
      return endpoint(member)
          .map(
              endpoint ->
                  endpoint.credentials().current().token().isBlank()
                      ? lacking(secret + " has no `token`")
                      : new HubFacts.Visit("", way.walk(endpoint), null))
          .orElse(lacking(secret + " does not exist"));
    } catch (ApiException _) {
      // A user who may not read the Secret is left with the hub's own words.
      return HubFacts.Visit.NONE;
    }
  }

  /** As a visit, and reads what could explain trouble in these namespaces there. */
  HubFacts.Visit search(Cluster member, Set<String> namespaces) throws InterruptedException {
    HubFacts.Visit visit = visit(member);
    Walk walk = visit.walk();
    if (namespaces.isEmpty() || walk == null || !walk.arrived()) {
      return visit;
    }
    try (KubeClient client = new KubeClient(endpoint(member).orElseThrow(), way.network())) {
      return new HubFacts.Visit("", walk, new Collector(client).collect(namespaces, List.of()));
    } catch (ApiException | NoSuchElementException _) {
      return visit;
    }
  }

  /** Reads the same through the hub's proxy, as the user. That tells nothing of the way there. */
  HubFacts.Visit enter(Cluster member, Set<String> namespaces, Semaphore turns)
      throws InterruptedException {
    if (namespaces.isEmpty() || !member.ready()) {
      return HubFacts.Visit.NONE;
    }
    turns.acquire();
    try (KubeClient client =
        new KubeClient(ClusterProxy.of(hub.endpoint(), member.name()), way.network())) {
      return new HubFacts.Visit("", null, new Collector(client).collect(namespaces, List.of()));
    } catch (ApiException _) {
      return HubFacts.Visit.NONE;
    } finally {
      turns.release();
    }
  }

  private Optional<Endpoint> endpoint(Cluster member) {
    return Optional.ofNullable(member.spec().secretRef())
        .flatMap(reference -> hub.get(Resource.SECRETS, keyOf(reference)))
        .map(secret -> Members.endpointOf(member, secret));
  }

  private static Key keyOf(ClusterSpec.SecretReference reference) {
    return new Key(reference.namespace(), reference.name());
  }

  private static HubFacts.Visit lacking(String what) {
    return new HubFacts.Visit(what, null, null);
  }
}
