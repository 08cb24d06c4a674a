package dev.slipway.components.engine;

import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.parallel.Together;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders a stack and reads what the cluster has of it. It changes nothing. */
record Observer(KubeClient client, Workshop workshop) {
  private static final List<Key> KUBESPHERE =
      Stream.of("ks-apiserver", "ks-controller-manager", "ks-installer")
          .map(name -> new Key("kubesphere-system", name))
          .toList();

  private static final List<Resource> SURROUNDINGS =
      List.of(
          Kinds.NODE,
          Kinds.POD,
          Kinds.SERVICE,
          Kinds.DEPLOYMENT,
          Kinds.REPLICA_SET,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.CLAIM,
          Kinds.VOLUME,
          Kinds.STORAGE_CLASS,
          Kinds.CSI_DRIVER,
          Kinds.CSI_NODE);

  Facts observe(Stack stack) throws InterruptedException {
    Served served = Served.by(client);
    // What is on its way out is as good as gone, and is made again once it has.
    Set<String> vanishing =
        client.list(Resource.NAMESPACES, Query.ALL).stream()
            .filter(KubeObject::terminating)
            .map(KubeObject::name)
            .collect(Collectors.toSet());
    Map<Key, Installed> releases = releases(client, stack, served);
    stack.units().stream()
        .map(Unit::release)
        .filter(key -> vanishing.contains(key.namespace()))
        .forEach(releases::remove);
    Drafts drafts = Drafts.of(stack, served, releases, workshop);
    Map<Ref, KubeObject> named = new TreeMap<>();
    releases
        .values()
        .forEach(release -> release.objects().forEach(object -> named.put(Ref.of(object), object)));
    drafts
        .all()
        .forEach(
            draft -> draft.rendered().all().forEach(object -> named.put(Ref.of(object), object)));
    Map<Ref, KubeObject> live = live(named, served);
    live.values()
        .removeIf(object -> object.terminating() || vanishing.contains(object.namespace()));
    Query kept = Query.ALL.labelled(Marks.STACK + "=" + stack.owner());
    return new Facts(
        stack,
        served,
        drafts.all(),
        releases,
        live,
        Stream.concat(
                Stream.of(Kinds.CLAIM, Kinds.CRD).flatMap(kind -> client.list(kind, kept).stream()),
                releases.values().stream().flatMap(release -> claimsToKeep(stack, release)))
            .toList(),
        stack.owner().equals(Stack.PLATFORM) && runsKubeSphere(client),
        drafts.troubles());
  }

  static Map<Key, Installed> releases(KubeClient client, Stack stack, Served served) {
    Set<Key> keys = new TreeSet<>(stack.units().stream().map(Unit::release).toList());
    keys.addAll(Revision.labelled(client, Marks.STACK + "=" + stack.owner()));
    Map<Key, Installed> releases = new TreeMap<>();

    for (Key key : keys) {
      Revision.latest(client, key)
          .ifPresent(revision -> releases.put(key, Installed.of(revision, served)));
    }
    return releases;
  }

  /** Those of a release that is to go, marked as its removal will mark them. */
  private Stream<KubeObject> claimsToKeep(Stack stack, Installed release) {
    boolean going =
        release.stack().equals(stack.owner())
            && stack.units().stream().noneMatch(unit -> unit.release().equals(release.release()));
    return Remover.claimsOf(client, going ? release.objects() : List.of()).stream()
        .map(
            claim ->
                new KubeObject(
                    Marks.asKeptFor(release.stack(), release.component(), claim.json())));
  }

  private Map<Ref, KubeObject> live(Map<Ref, KubeObject> named, Served served)
      throws InterruptedException {
    Map<Kind, List<KubeObject>> byKind =
        named.values().stream().collect(Collectors.groupingBy(KubeObject::kind));
    Map<Ref, KubeObject> live = new TreeMap<>();
    Together.each(
            byKind.keySet(),
            kind ->
                served.find(kind).stream()
                    .flatMap(
                        resource ->
                            byKind.getOrDefault(kind, List.of()).stream()
                                .filter(object -> !object.name().isEmpty())
                                .flatMap(object -> client.get(resource, object.key()).stream()))
                    .toList())
        .orFail()
        .values()
        .forEach(objects -> objects.forEach(object -> live.put(Ref.of(object), object)));
    return live;
  }

  /** What new pods and claims will meet. A kind that this user may not list stays unknown. */
  static Evidence surroundings(KubeClient client) throws InterruptedException {
    return Evidence.at(Instant.now())
        .withListings(
            List.copyOf(
                Together.each(SURROUNDINGS, kind -> listing(client, kind)).orFail().values()));
  }

  private static Evidence.Listing listing(KubeClient client, Resource kind) {
    String name = Ref.kindOf(kind.kind());
    try {
      return new Evidence.Listing(
          name, "", true, client.list(kind, Query.ALL).stream().map(KubeObject::json).toList());
    } catch (ApiException e) {
      if (e.unreachable()) {
        throw e;
      }
      return new Evidence.Listing(name, "", false, List.of());
    }
  }

  static boolean runsKubeSphere(KubeClient client) {
    return KUBESPHERE.stream()
        .flatMap(key -> client.get(Resource.DEPLOYMENTS, key).stream())
        .anyMatch(deployment -> new Workload(deployment).wanted() > 0);
  }
}
