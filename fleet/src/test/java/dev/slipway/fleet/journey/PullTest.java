package dev.slipway.fleet.journey;

import static dev.slipway.fleet.api.FleetResources.MEMBERS;
import static dev.slipway.fleet.api.FleetResources.WORKS;
import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateRequest;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Keys;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.admit.Application;
import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Reply;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/** A pull member gets what a push member gets, and its agent can touch nothing of another's. */
class PullTest {
  @RegisterExtension
  @Order(1)
  static final Fleet FLEET = new Fleet();

  @RegisterExtension
  @Order(2)
  static final PullMember PULL = new PullMember(FLEET, "member3");

  private static final String OWN = Marks.executionNamespace("member3");

  @Test
  void aWorkloadArrivesReportsIsMendedAndGoes() {
    FLEET.apply(deployment("web", 4) + policy("p", dividedOver("member1, member3")));
    FLEET.awaitReplicas("web", "2,-,2");
    FLEET.report("member1", "web", true);
    FLEET.report("member3", "web", true);
    eventually(
        () ->
            assertThat(
                    Json.number(
                        FLEET.get("hub", DEPLOYMENTS, "web").status().path("readyReplicas")))
                .isEqualTo(4));
    assertThat(FLEET.why("deploy", "web").toString()).contains("its agent pulls it");

    FLEET.member("member3").delete(DEPLOYMENTS, FLEET.key(DEPLOYMENTS, "web"));
    FLEET.awaitReplicas("web", "2,-,2");

    FLEET.delete(DEPLOYMENTS, "web");
    FLEET.awaitReplicas("web", "-,-,-");
    eventually(() -> assertThat(FLEET.works()).isEmpty());
  }

  @Test
  void aWorkThatIsDeletedByHandIsWrittenAgainAndItsCopyStays() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member3")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    String copy = FLEET.get("member3", DEPLOYMENTS, "web").uid();
    KubeObject work = PULL.work();

    FLEET.hub().delete(WORKS, work);

    eventually(
        () -> {
          assertThat(PULL.work().uid()).isNotEqualTo(work.uid());
          assertThat(Json.text(PULL.work().status().path("result"))).isEqualTo("Applied");
        });
    assertThat(FLEET.get("member3", DEPLOYMENTS, "web").uid()).isEqualTo(copy);
  }

  @Test
  void aCopyIsKeptUntilItsReplacementRunsAndPreservedIfAsked() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member3")));
    FLEET.awaitReplicas("web", "-,-,1");
    FLEET.report("member3", "web", true);
    eventually(
        () ->
            assertThat(FLEET.binding("web-deployment").status().aggregatedStatus())
                .anyMatch(it -> it.health() == Health.HEALTHY));

    FLEET.apply(policy("p", on("member1"), "preserveResourcesOnDeletion: true"));
    FLEET.awaitMessage("web-deployment", "member3", "once its replacements run");
    assertThat(FLEET.get("member3", DEPLOYMENTS, "web").labels()).containsKey(Marks.MANAGED);

    FLEET.report("member1", "web", true);
    eventually(() -> assertThat(FLEET.get("member3", DEPLOYMENTS, "web").labels()).isEmpty());
  }

  @Test
  void suspensionHoldsBackChangesAndRemoval() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member3")));
    FLEET.awaitReplicas("web", "-,-,1");
    FLEET.apply(policy("p", on("member3"), "suspension: {dispatching: true}"));
    eventually(
        () -> assertThat(Json.isTrue(PULL.work().spec().path("suspendDispatching"))).isTrue());

    FLEET.apply(deployment("web", 2));
    FLEET.awaitMessage("web-deployment", "member3", "Dispatching is suspended.");
    FLEET.delete(DEPLOYMENTS, "web");
    FLEET.awaitMessage("web-deployment", "member3", "not removed yet");
    assertThat(FLEET.replicas("web")).isEqualTo("-,-,1");

    FLEET.apply(policy("p", on("member3")));
    FLEET.awaitReplicas("web", "-,-,-");
  }

  @Test
  void driftIsMendedWhileTheHubIsSilent() {
    FLEET.apply(deployment("web", 2) + policy("p", on("member3")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    PULL.toHub().freeze();

    FLEET.patch("member3", DEPLOYMENTS, "web", "", "spec: {replicas: 9}");

    FLEET.awaitReplicas("web", "-,-,2");
  }

  @Test
  void aHandmadeWorkComesAndGoes() {
    ObjectNode work = WORKS.blank(new Key(OWN, "by-hand"));
    work.withArray("/spec/workload/manifests")
        .add(Resource.CONFIG_MAPS.blank(FLEET.key(Resource.CONFIG_MAPS, "note")));
    KubeObject stored = FLEET.hub().apply(WORKS, work);
    FLEET.awaitHolders(Resource.CONFIG_MAPS, "note", "member3");

    FLEET.hub().delete(WORKS, stored);

    eventually(() -> assertThat(FLEET.hub().get(WORKS, stored.key())).isEmpty());
    assertThat(FLEET.holders(Resource.CONFIG_MAPS, "note")).isEmpty();
  }

  @Test
  void theAgentMayTouchNothingButItsOwn() {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member3")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    String other = Marks.executionNamespace("member1");
    String cluster = Paths.object(MEMBERS, Key.of("member3"));
    String own = Paths.object(WORKS, PULL.work().key());
    try (KubeClient agent = as(Credentials.certificate(PULL.secret().identity()))) {
      assertThat(List.of(Call.get(cluster), Call.get(own)))
          .allSatisfy(call -> assertThat(statusOf(agent, call)).isEqualTo(200));
      assertThat(
              List.of(
                  Call.get(Paths.collection(WORKS, "")),
                  Call.get(Paths.collection(WORKS, other)),
                  patch(own.replace(OWN, other) + "/status"),
                  patch(own),
                  Call.of("PUT", own).json(PULL.work().json()),
                  Call.of("DELETE", own),
                  Call.of("POST", Paths.collection(WORKS, OWN)).json(PULL.work().json()),
                  Call.get(Paths.collection(MEMBERS, "")),
                  Call.get(Paths.object(MEMBERS, Key.of("member1"))),
                  patch(cluster),
                  patch(cluster + "/status"),
                  Call.of("DELETE", cluster),
                  patch(Paths.object(FleetResources.CLUSTERS, Key.of("member3"))),
                  Call.get(Paths.object(Lease.LEASES, Agents.mailbox("member1"))),
                  patch(Paths.object(Lease.LEASES, Agents.mailbox("member1"))),
                  Call.of("POST", Paths.collection(Lease.LEASES, Marks.CLUSTER_NAMESPACE))
                      .json(Lease.LEASES.blank(Agents.mailbox("member1"))),
                  patch(Paths.object(Resource.CONFIG_MAPS, Agents.mailbox("member1"))),
                  Call.get(Paths.object(Resource.SECRETS, Agents.mailbox("member1"))),
                  Call.get(Paths.collection(Resource.SECRETS, "")),
                  Call.get(Paths.collection(DEPLOYMENTS, FLEET.namespace())),
                  Call.get(Paths.collection(Agents.SIGNING_REQUESTS, "")),
                  patch(
                      Paths.object(Agents.SIGNING_REQUESTS, Agents.renewalRequest("member3"))
                          + "/approval")))
          .allSatisfy(call -> assertThat(statusOf(agent, call)).as(call.toString()).isEqualTo(403));
    }
  }

  @Test
  void theAgentGetsNoCertificateForAnotherName() {
    try (KubeClient agent = as(Credentials.certificate(PULL.secret().identity()))) {
      var keys = Keys.generate();
      Application application =
          Application.toRenew(
              agent, Agents.User.of("member3", keys.getPublic()), keys, Duration.ofDays(1));
      eventually(
          () ->
              assertThatThrownBy(application::certificate)
                  .hasMessageContaining("only renew its own"));
      assertThatThrownBy(
              () ->
                  Application.toRenew(
                      agent, PULL.secret().userAs("member1"), keys, Duration.ofDays(1)))
          .hasMessageContaining("forbidden");
    }
  }

  @Test
  void aTokenReadsNothingAndTakesOverNoName() {
    JoinToken token = PULL.token("");
    String key = Agents.keyOf(PULL.cluster().object());
    try (KubeClient holder = as(Credentials.token(token.reveal()))) {
      assertThat(Stream.of(MEMBERS, WORKS, Resource.SECRETS, Agents.SIGNING_REQUESTS))
          .allSatisfy(
              kind ->
                  assertThat(statusOf(holder, Call.get(Paths.collection(kind, ""))))
                      .isEqualTo(403));
      for (String name : List.of("member3", "member1")) {
        var keys = Keys.generate();
        String id = Json.text(FLEET.get("hub", MEMBERS, name).spec().path("id"));
        Application application =
            Application.toRegister(
                holder,
                Agents.User.of(name, keys.getPublic()),
                keys,
                Duration.ofDays(1),
                new Application.Applicant(1, id, "", "", List.of(), Map.of()));
        eventually(
            () ->
                assertThatThrownBy(application::certificate)
                    .isInstanceOfSatisfying(
                        Failure.class,
                        e ->
                            assertThat(e.findings().getFirst().code())
                                .isEqualTo("cluster-name-taken")));
      }
    }
    assertThat(Agents.keyOf(PULL.cluster().object())).isEqualTo(key);
  }

  @Test
  void aStatusThatMakesNoSenseHoldsUpNoOtherWork() throws InterruptedException {
    FLEET.apply(deployment("web", 1) + policy("p", on("member1, member3")));
    FLEET.awaitCondition("web-deployment", "FullyApplied", "FullyAppliedSuccess");
    PULL.stopAgent();
    String nested = "{\"a\":".repeat(1000) + "{}" + "}".repeat(1000);
    String status =
        """
        {"status": {"manifestStatuses": [{"identifier": {"ordinal": 0, "version": "v1", "kind": "K", "resource": "ks", "name": "n"},
          "status": {"%s": %s}}]}}
        """
            .formatted("k".repeat(60_000), nested);
    FLEET
        .hub()
        .call(
            Call.of("PATCH", Paths.object(WORKS, PULL.work().key()) + "/status")
                .body("application/merge-patch+json", status.getBytes(UTF_8)));
    FLEET.stopControllers();
    FLEET.startControllers();
    PULL.startAgent();
    FLEET.apply(deployment("web", 2));
    FLEET.awaitReplicas("web", "2,-,2");
  }

  @Test
  void theCertificateIsRenewedWithANewKeyThoughAnotherHoldsTheRequestsName() {
    FLEET.hub().delete(Agents.SIGNING_REQUESTS, Agents.renewalRequest("member3"));
    ObjectNode squatter = Agents.SIGNING_REQUESTS.blank(Agents.renewalRequest("member3"));
    squatter.withArray("/metadata/finalizers").add("example.com/hold");
    squatter
        .putObject("spec")
        .put("signerName", "example.com/none")
        .put("request", CertificateRequest.write("nobody", Keys.generate()).getBytes(UTF_8))
        .putArray("usages")
        .add("client auth");
    try (KubeClient holder = as(Credentials.token(PULL.token("").reveal()))) {
      holder.create(Agents.SIGNING_REQUESTS, squatter);
    }
    Identity before = PULL.secret().identity();
    PULL.stopAgent();
    PULL.startAgent(
        new Way(
            Way.REAL.network(),
            Way.REAL.patience(),
            Clock.offset(Clock.systemUTC(), Duration.ofDays(200))));

    eventually(() -> assertThat(PULL.secret().identity().keyPem()).isNotEqualTo(before.keyPem()));

    PULL.stopAgent();
    PULL.startAgent();
    FLEET.apply(deployment("web", 1) + policy("p", on("member3")));
    FLEET.awaitReplicas("web", "-,-,1");
  }

  private static KubeClient as(Credentials credentials) {
    return new KubeClient(FLEET.hub().endpoint().as(credentials));
  }

  private static Call patch(String path) {
    return Call.of("PATCH", path).body("application/merge-patch+json", Json.bytes(Json.object()));
  }

  private static int statusOf(KubeClient client, Call call) {
    try (Reply reply = client.send(call)) {
      return reply.status();
    }
  }
}
