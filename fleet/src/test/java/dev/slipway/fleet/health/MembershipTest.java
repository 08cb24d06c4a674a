package dev.slipway.fleet.health;

import static dev.slipway.fleet.join.JoinFixture.admin;
import static dev.slipway.fleet.join.JoinFixture.object;
import static dev.slipway.fleet.join.JoinFixture.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterSpec;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.join.JoinFixture;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.client.Watch;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class MembershipTest {
  private static final Duration BRIEF = Duration.ofMillis(100);
  private static final Duration ENDLESS = Duration.ofMinutes(10);
  private static final String WIDGET = "health.example.com/widget";

  private final JoinFixture fleet = new JoinFixture();
  private final KubeClient hub = fleet.hub;
  private final KubeClient member = admin(fleet.first);
  private final TcpRelay relay = new TcpRelay(fleet.first);
  private final KubeClient relayed = admin(fleet.first, relay.url());
  private final AtomicInteger workloads = new AtomicInteger();
  private final AtomicInteger looks = new AtomicInteger();
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();
  private Runnable stop = () -> {};

  @AfterEach
  void clearUp() {
    stop.run();
    cleanUps.forEach(Runnable::run);
    relay.close();
    fleet.close();
  }

  private void start(Duration timeout, Duration patience) throws InterruptedException {
    stop.run();
    Members members = new Members(hub);
    ToIntFunction<String> workloadsOn =
        _ -> {
          looks.incrementAndGet();
          return workloads.get();
        };
    Membership membership =
        new Membership(hub, members, workloadsOn, new Pace(BRIEF, BRIEF, timeout, patience));
    stop =
        () -> {
          membership.close();
          members.close();
        };
    members.start();
    membership.start();
  }

  private void start() throws InterruptedException {
    start(ENDLESS, BRIEF);
  }

  private Cluster awaitCluster(String name, Predicate<Cluster> holds) {
    return soon().until(() -> fleet.cluster(name), holds);
  }

  private Cluster awaitCondition(String name, String type, String reason, String words) {
    return awaitCluster(
        name,
        cluster ->
            Condition.find(cluster.status().conditions(), type)
                .filter(found -> found.reason().equals(reason) && found.message().contains(words))
                .isPresent());
  }

  private Cluster awaitUnreachable(String name, String words) {
    return awaitCondition(name, "Ready", "ClusterNotReachable", words);
  }

  private KubeObject onMember(KubeClient cluster, String json) {
    KubeObject made = cluster.apply(object(json));
    cleanUps.push(() -> cluster.delete(cluster.discovery().require(made.kind()), made.key()));
    return made;
  }

  private void addNode(KubeClient cluster, String name, int widgets) {
    Key key = Key.of(name);
    cleanUps.push(() -> cluster.delete(Resource.NODES, key));
    String status =
        """
        {"allocatable": {"pods": "10", "%s": "%d"}, "conditions": [{"type": "Ready", "status": "True"}]}
        """
            .formatted(WIDGET, widgets);
    cluster.create(Resource.NODES, Resource.NODES.blank(key).set("status", object(status)));
  }

  private void awaitWidgets(String name, String allocatable, String allocated, String allocating) {
    soon()
        .untilAsserted(
            () -> {
              JsonNode summary = fleet.cluster(name).object().status().path("resourceSummary");
              assertThat(Stream.of("allocatable", "allocated", "allocating"))
                  .map(part -> Json.text(summary.path(part).path(WIDGET)))
                  .containsExactly(allocatable, allocated, allocating);
            });
  }

  /** Every version of the Cluster after one, up to another. */
  private List<Cluster> history(Cluster from, Cluster to) {
    List<Cluster> versions = new ArrayList<>();
    Query one = Query.ALL.where("metadata.name=" + from.name());
    try (Watch watch =
        hub.watch(
            FleetResources.MEMBERS, one, from.object().resourceVersion(), Duration.ofMinutes(2))) {
      while (versions.isEmpty()
          || versions.getLast().object().revision() < to.object().revision()) {
        Watch.Event event = watch.next().orElseThrow();
        if (event.change() != Watch.Change.BOOKMARK) {
          versions.add(Cluster.of(event.object()));
        }
      }
    }
    return versions;
  }

  private static List<String> taints(Cluster cluster) {
    return cluster.spec().taints().stream().map(Taint::key).toList();
  }

  private Optional<KubeObject> executionNamespace(String name) {
    return hub.get(Resource.NAMESPACES, Key.of(Marks.executionNamespace(name)));
  }

  @Test
  void readyAndItsTaintFollowTheMemberAndTheFactsStay() throws InterruptedException {
    String name = fleet.join(relayed);
    Cluster joined = fleet.cluster(name);
    start();
    awaitCluster(name, Cluster::ready);
    fleet.patch(name, "{\"spec\": {\"taints\": [{\"key\": \"mine\", \"effect\": \"NoExecute\"}]}}");

    relay.cut();
    Cluster dead = awaitUnreachable(name, "cannot reach " + relay.url());
    assertThat(taints(dead)).containsExactly("mine", Marks.NOT_READY_TAINT);
    assertThat(dead.serves(Resource.DEPLOYMENTS.kind())).isTrue();
    assertThat(dead.status().kubernetesVersion()).startsWith("v1.");

    relay.restore();
    Cluster back = awaitCluster(name, Cluster::ready);
    assertThat(taints(back)).containsExactly("mine");
    assertThat(history(joined, back))
        .filteredOn(Cluster::ready)
        .allMatch(cluster -> cluster.serves(Resource.DEPLOYMENTS.kind()))
        .allMatch(cluster -> cluster.status().resourceSummary() != null)
        .first()
        .satisfies(first -> assertThat(taints(first)).isEmpty());
  }

  @Test
  void aFrozenMemberDelaysNoOtherAndTimesOut() throws InterruptedException {
    String frozen = fleet.join(relayed);
    relay.freeze();
    start();
    awaitCluster(fleet.join(admin(fleet.second)), Cluster::ready);
    assertThat(taints(fleet.cluster(frozen))).containsExactly(Marks.NOT_READY_TAINT);

    start(Duration.ofMillis(300), BRIEF);
    awaitUnreachable(frozen, "does not answer in time");
  }

  @Test
  void theReadyConditionNamesWhatIsWrongWithTheCredential() throws InterruptedException {
    String name = fleet.join(member);
    start();
    awaitCluster(name, Cluster::ready);
    Key secret = new Key(Marks.CLUSTER_NAMESPACE, name);
    BiConsumer<String, String> set =
        (key, value) ->
            hub.merge(
                Resource.SECRETS, secret, Json.tree(Map.of("stringData", Map.of(key, value))));

    fleet.first.kubectl("delete", "clusterrolebinding", "slipway:karmada-" + name);
    awaitCondition(name, "Ready", "StatusCollectionFailed", "forbidden");
    set.accept("token", "wrong");
    awaitUnreachable(name, "rejects the hub's token");
    set.accept("caBundle", fleet.second.authorityPem());
    awaitUnreachable(name, "certificate");
    hub.delete(Resource.SECRETS, secret);
    awaitUnreachable(name, "The Secret " + secret + " does not exist.");

    fleet.join(name, member);
    awaitCluster(name, Cluster::ready);
  }

  @Test
  void apisFollowTheMember() throws InterruptedException {
    String name = fleet.join(member);
    start();
    awaitCondition(name, "CompleteAPIEnablements", "Complete", "");
    Kind gadget = new Kind("health.example.com/v1", "Gadget");
    KubeObject definition =
        onMember(
            member,
            """
            {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
             "metadata": {"name": "gadgets.health.example.com"},
             "spec": {"group": "health.example.com", "scope": "Cluster",
               "names": {"plural": "gadgets", "kind": "Gadget"},
               "versions": [{"name": "v1", "served": true, "storage": true,
                 "schema": {"openAPIV3Schema": {"type": "object"}}}]}}
            """);
    awaitCluster(name, cluster -> cluster.serves(gadget));
    member.delete(Resource.CRDS, definition);
    awaitCluster(name, cluster -> !cluster.serves(gadget));

    onMember(
        member,
        """
        {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
         "metadata": {"name": "v1.broken.example.com"},
         "spec": {"group": "broken.example.com", "version": "v1", "insecureSkipTLSVerify": true,
           "groupPriorityMinimum": 100, "versionPriority": 1,
           "service": {"namespace": "default", "name": "absent"}}}
        """);
    Cluster partial =
        awaitCondition(name, "CompleteAPIEnablements", "Partial", "broken.example.com/v1");
    assertThat(partial.ready()).isTrue();
    cleanUps.pop().run();
    awaitCondition(name, "CompleteAPIEnablements", "Complete", "");
  }

  @Test
  void capacityFollowsNodesAndPods() throws InterruptedException {
    String name = fleet.join(member);
    start();
    awaitCluster(name, Cluster::ready);
    addNode(member, "health-a", 8);
    addNode(member, "health-b", 4);
    String pod =
        """
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "karmada-cluster", "name": "%s"},
         "spec": {"nodeName": "%s", "serviceAccountName": "karmada-%s",
           "terminationGracePeriodSeconds": 0,
           "containers": [{"name": "c", "image": "i", "resources": {"limits": {"%s": "%d"}}}]}}
        """;
    KubeObject placed = onMember(member, pod.formatted("placed", "health-a", name, WIDGET, 3));
    onMember(member, pod.formatted("waiting", "", name, WIDGET, 1));
    awaitWidgets(name, "12", "3", "1");

    member.mergeStatus(
        Resource.PODS, placed.key(), object("{\"status\": {\"phase\": \"Succeeded\"}}"));
    member.merge(
        Resource.NODES, Key.of("health-b"), object("{\"spec\": {\"unschedulable\": true}}"));
    awaitWidgets(name, "8", "", "1");
  }

  @Test
  void aRestartWritesNothing() throws InterruptedException {
    String quiet = fleet.join(admin(fleet.managed));
    String marker = fleet.join(member);
    start(ENDLESS, ENDLESS);
    Cluster before = awaitCondition(quiet, "CompleteAPIEnablements", "Complete", "");

    start(ENDLESS, ENDLESS);
    for (int count = 1; count <= 2; count++) {
      addNode(member, "health-marker-" + count, 1);
      awaitWidgets(marker, String.valueOf(count), "", "");
    }
    assertThat(fleet.cluster(quiet).object().json()).isEqualTo(before.object().json());
  }

  @Test
  void aClusterMadeByHandIsCompleted() throws InterruptedException {
    String donor = fleet.join(member);
    ClusterSpec spec = fleet.cluster(donor).spec();
    start();
    String name = fleet.newName();
    ObjectNode byHand = FleetResources.MEMBERS.blank(Key.of(name));
    byHand.putObject("spec").put("syncMode", "Push").put("apiEndpoint", spec.apiEndpoint());
    hub.create(FleetResources.MEMBERS, byHand);
    assertThat(taints(awaitUnreachable(name, "no spec.secretRef")))
        .containsExactly(Marks.NOT_READY_TAINT);

    fleet.patch(
        name,
        "{\"spec\": {\"secretRef\": {\"namespace\": \"karmada-cluster\", \"name\": \"%s\"}}}"
            .formatted(donor));
    assertThat(awaitCluster(name, Cluster::ready).spec().id()).isEqualTo(spec.id());
    awaitCluster(name, cluster -> cluster.object().finalizers().contains(Marks.CLUSTER_FINALIZER));
    soon().until(() -> executionNamespace(name).isPresent());

    hub.delete(FleetResources.MEMBERS, Key.of(name));
    soon().until(() -> fleet.find(name).isEmpty());
    assertThat(hub.get(Resource.SECRETS, new Key(Marks.CLUSTER_NAMESPACE, donor))).isPresent();
  }

  @Test
  void deletionWaitsForWorkloadsButNotForTheMemberAndFreesTheName() throws InterruptedException {
    String name = fleet.join(relayed);
    start();
    KubeObject old =
        soon().until(() -> executionNamespace(name), Optional::isPresent).orElseThrow();
    BiConsumer<String, List<String>> hold =
        (namespace, finalizers) ->
            hub.merge(
                Resource.NAMESPACES,
                Key.of(namespace),
                Json.object()
                    .set("metadata", Json.object().set("finalizers", Json.tree(finalizers))));
    hold.accept(old.name(), List.of("example.com/hold"));
    relay.freeze();
    workloads.set(1);
    hub.delete(FleetResources.MEMBERS, Key.of(name));
    soon().until(() -> looks.get() >= 2);
    assertThat(fleet.find(name)).isPresent();
    assertThat(executionNamespace(name).orElseThrow().terminating()).isFalse();

    workloads.set(0);
    soon().until(() -> fleet.find(name).isEmpty());
    assertThat(hub.get(Resource.SECRETS, new Key(Marks.CLUSTER_NAMESPACE, name))).isEmpty();

    fleet.join(name, member);
    awaitCluster(name, Cluster::ready);
    assertThat(executionNamespace(name).orElseThrow().terminating()).isTrue();
    hold.accept(old.name(), List.of());
    soon()
        .until(
            () -> executionNamespace(name).filter(now -> !now.uid().equals(old.uid())).isPresent());
  }
}
