package dev.slipway.fleet.join;

import static dev.slipway.fleet.join.JoinFixture.admin;
import static dev.slipway.fleet.join.JoinFixture.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JoinTest {
  private final JoinFixture fleet = new JoinFixture();
  private final KubeClient hub = fleet.hub;
  private final KubeClient member = admin(fleet.first);

  @AfterEach
  void clearUp() {
    fleet.close();
  }

  /** The UID and version of all that joins under this name made on a server. */
  static List<String> made(KubeClient server, String name) {
    String rbac = "rbac.authorization.k8s.io/v1";
    return Stream.of(
            Resource.SECRETS,
            Resource.SERVICE_ACCOUNTS,
            Resource.clusterScoped(rbac, "ClusterRole", "clusterroles"),
            Resource.clusterScoped(rbac, "ClusterRoleBinding", "clusterrolebindings"))
        .flatMap(
            kind -> server.list(kind, Query.ALL.labelled(Marks.JOINED_AS + "=" + name)).stream())
        .map(object -> object + " " + object.uid() + " " + object.resourceVersion())
        .toList();
  }

  private List<Object> everything(KubeClient cluster, String name) {
    return List.of(made(cluster, name), made(hub, name), fleet.cluster(name).object().json());
  }

  /** Whom the member takes the hub for. */
  private String hubUser(String name) {
    try (KubeClient asHub =
        new KubeClient(HubSecret.endpoint(hub, fleet.cluster(name)).orElseThrow())) {
      Call review =
          Call.of("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews").json(Json.object());
      return Json.text(asHub.call(review).at("/status/userInfo/username"));
    }
  }

  private JsonNode tokenClaims(String name) {
    String token = HubSecret.read(hub, name).orElseThrow().text();
    return Json.parse(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]));
  }

  private void assertRefused(Join join, Join.Request request, String... codes) {
    assertThatThrownBy(() -> join.run(request))
        .isInstanceOfSatisfying(
            Failure.class,
            failure -> assertThat(failure.findings()).map(Finding::code).containsExactly(codes));
  }

  private void assertRefused(KubeClient cluster, String name, String... codes) {
    assertRefused(new Join(hub, cluster), Join.Request.named(name), codes);
  }

  private static KubeClient with(Server server, Credentials credentials) {
    return new KubeClient(Endpoint.of(server.url(), server.authorityPem(), credentials));
  }

  @Test
  void aBareMemberGivesARequestedTokenAndASecondJoinChangesNothing() {
    String name = fleet.newName();
    var request = new Join.Request(name, "aws", "eu", List.of("a", "b"), Map.of("tier", "edge"));
    assertThat(new Join(hub, member).run(request)).isEmpty();

    Cluster cluster = fleet.cluster(name);
    assertThat(cluster.spec().id()).isEqualTo(Side.idOf(member));
    assertThat(
            Stream.of("provider", "region", "zone").flatMap(field -> cluster.field(field).stream()))
        .containsExactly("aws", "eu", "a", "b");
    assertThat(cluster.object().labels()).containsEntry("tier", "edge");
    assertThat(cluster.spec().taints()).map(Taint::key).containsExactly(Marks.NOT_READY_TAINT);
    assertThat(hubUser(name)).isEqualTo("system:serviceaccount:karmada-cluster:karmada-" + name);
    assertThat(Instant.ofEpochSecond(Json.number(tokenClaims(name).path("exp"))))
        .isAfter(Instant.now().plus(Duration.ofDays(36_500)));

    List<Object> before = everything(member, name);
    new Join(hub, member).run(request);
    assertThat(everything(member, name)).isEqualTo(before);
  }

  @Test
  void aControllerManagerGivesATokenWithNoExpiry() {
    KubeClient managed = admin(fleet.managed);
    String name = UnjoinTest.joinWithTokenSecret(fleet, managed);
    assertThat(tokenClaims(name).has("exp")).isFalse();
    assertThat(hubUser(name)).endsWith(name);

    List<String> before = made(hub, name);
    fleet.join(name, managed);
    assertThat(made(hub, name)).isEqualTo(before);
  }

  @Test
  void resumesAfterAnInterruptionAtAnyCall() {
    final class Interrupted extends RuntimeException {}
    AtomicInteger callsLeft = new AtomicInteger();
    Function<Server, KubeClient> failing =
        server ->
            with(
                server,
                () -> {
                  if (callsLeft.decrementAndGet() < 0) {
                    throw new Interrupted();
                  }
                  return Credentials.certificate(server.admin()).current();
                });
    Join fragile = new Join(failing.apply(fleet.hubServer), failing.apply(fleet.first));
    int interruptions = 0;
    while (true) {
      String name = fleet.newName();
      callsLeft.set(interruptions);
      try {
        fragile.run(Join.Request.named(name));
        break;
      } catch (Interrupted _) {
        interruptions++;
      }
      assertThat(fleet.find(name)).as("the Cluster comes last").isEmpty();
      fleet.join(name, member);
      assertThat(hubUser(name)).endsWith(name);
      assertThat(made(member, name)).hasSize(3);
      fleet.patch(name, "{\"metadata\": {\"finalizers\": null}}");
      hub.delete(FleetResources.MEMBERS, Key.of(name));
    }
    assertThat(interruptions).isGreaterThan(15);
  }

  @Test
  void repairsAccessAndKeepsWhatTheUserSetSince() {
    String name = fleet.newName();
    var request = new Join.Request(name, "aws", "eu", List.of(), Map.of("a", "1", "b", "1"));
    new Join(hub, member).run(request);
    fleet.patch(
        name,
        """
        {"metadata": {"labels": {"a": "2", "b": null}},
         "spec": {"region": "us", "taints": [{"key": "mine", "effect": "NoSchedule"}]}}
        """);
    hub.delete(Resource.SECRETS, HubSecret.key(name));

    try (TcpRelay moved = new TcpRelay(fleet.first)) {
      new Join(hub, admin(fleet.first, moved.url())).run(request);
      assertThat(fleet.cluster(name).spec().apiEndpoint()).isEqualTo(moved.url());
      assertThat(hubUser(name)).endsWith(name);
    }
    Cluster kept = fleet.cluster(name);
    assertThat(kept.object().labels()).isEqualTo(Map.of("a", "2"));
    assertThat(kept.spec().region()).isEqualTo("us");
    assertThat(kept.spec().taints()).map(Taint::key).containsExactly("mine");

    new Join(hub, member).run(new Join.Request(name, "", "asia", List.of(), Map.of()));
    assertThat(fleet.cluster(name).spec().region()).isEqualTo("asia");
    assertThat(fleet.cluster(name).spec().provider()).isEqualTo("aws");
  }

  @Test
  void replacesTheTokenOfADeletedAccount() {
    String name = fleet.join(member);
    Key account = new Key(Marks.CLUSTER_NAMESPACE, "karmada-" + name);
    member.delete(Resource.SERVICE_ACCOUNTS, account);
    fleet.join(name, member);
    assertThat(Json.text(tokenClaims(name).at("/kubernetes.io/serviceaccount/uid")))
        .isEqualTo(member.get(Resource.SERVICE_ACCOUNTS, account).orElseThrow().uid());
  }

  @Test
  void carriesTheInsecureFlagOverAndDropsItAgain() {
    Credentials user = member.endpoint().credentials();
    KubeClient insecure =
        new KubeClient(new Endpoint(fleet.first.url(), "", user, true, "", "", Map.of()));
    String name = fleet.join(insecure);
    assertThat(fleet.cluster(name).spec().insecureSkipTLSVerification()).isTrue();
    List<Object> before = everything(member, name);
    fleet.join(name, insecure);
    assertThat(everything(member, name)).isEqualTo(before);

    fleet.join(name, member);
    assertThat(fleet.cluster(name).spec().insecureSkipTLSVerification()).isFalse();
    assertThat(hubUser(name)).endsWith(name);
  }

  @Test
  void carriesAProxyOver() {
    String name = fleet.newName();
    String proxy = "socks5://127.0.0.1:1080";
    Endpoint proxied =
        new Endpoint(fleet.first.url(), "", Credentials.token(""), false, "", proxy, Map.of());
    new Enrolment(hub, Join.Request.named(name), "an-id", proxied).store();
    assertThat(fleet.cluster(name).spec().proxyURL()).isEqualTo(proxy);
  }

  @Test
  void aServerNameIsRefusedOnlyWhereItIsNeeded() {
    String name = fleet.join(member);
    Credentials token = Credentials.token(HubSecret.read(hub, name).orElseThrow().text());
    BiFunction<String, String, KubeClient> named =
        (url, serverName) ->
            new KubeClient(
                new Endpoint(
                    url, fleet.first.authorityPem(), token, false, serverName, "", Map.of()));
    try (TcpRelay front = TcpRelay.certifiedAs("api.test", fleet.first)) {
      assertRefused(named.apply(front.url(), "api.test"), name, "member-server-name");
    }
    fleet.join(name, named.apply(fleet.first.url(), "localhost"));
  }

  @Test
  void refusesAClashOfIdentitiesAndChangesNothing() {
    String taken = fleet.join(member);
    String name = fleet.newName();
    KubeClient other = admin(fleet.second);

    assertRefused(member, name, "cluster-already-joined");
    assertRefused(other, taken, "cluster-name-taken");
    assertRefused(hub, name, "member-is-hub");
    hub.delete(FleetResources.MEMBERS, Key.of(taken));
    assertRefused(member, taken, "cluster-being-deleted");
    hub.create(Resource.SECRETS, Resource.SECRETS.blank(HubSecret.key(name)));
    assertRefused(other, name, "cluster-secret-taken");

    assertThat(List.of(made(member, name), made(other, name), made(other, taken), made(hub, name)))
        .allMatch(List::isEmpty);
  }

  @Test
  void refusesBadInputAndChangesNothing() {
    for (String bad : List.of("", "Upper", "a.b", "-a", "a/b", "a".repeat(49))) {
      assertRefused(member, bad, "cluster-name-invalid");
    }
    String name = fleet.newName();
    var badLabel = new Join.Request(name, "", "", List.of(), Map.of("no spaces", "x"));
    assertRefused(new Join(hub, member), badLabel, "cluster-invalid");
    assertRefused(with(fleet.first, Credentials.token("wrong")), name, "member-unauthorized");
    assertRefused(
        admin(fleet.first, fleet.first.url().replace("https", "http")), name, "member-not-https");
    try (TcpRelay dead = new TcpRelay(fleet.first)) {
      dead.cut();
      Join both = new Join(admin(fleet.second), admin(fleet.first, dead.url()));
      assertRefused(both, Join.Request.named(name), "not-a-hub", "member-unreachable");
    }
    assertThat(List.of(made(member, name), made(hub, name))).allMatch(List::isEmpty);
    assertThat(fleet.find(name)).isEmpty();
  }

  @Test
  void refusesAUserWhoMayOnlyRead() {
    Server server = fleet.first;
    server.kubectl("create", "serviceaccount", "join-reader", "-n", "kube-system");
    server.kubectl("create", "clusterrole", "join-reader", "--verb=get", "--resource=namespaces");
    server.kubectl(
        "create",
        "clusterrolebinding",
        "join-reader",
        "--clusterrole=join-reader",
        "--serviceaccount=kube-system:join-reader");
    KubeClient reader =
        with(
            server,
            Credentials.token(
                server.kubectl("create", "token", "join-reader", "-n", "kube-system")));
    soon().ignoreException(ApiException.class).until(() -> !Side.idOf(reader).isEmpty());
    assertRefused(reader, fleet.newName(), "member-forbidden");
  }
}
