package dev.slipway.fleet.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.way.Walk;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Made-up evidence of a stock Karmada, taken at noon. */
class KarmadaTest {
  private static final String NOON = "2026-01-01T12:00:00Z";
  private static final String EARLIER = "2026-01-01T09:00:00Z";
  private static final String LEADERS =
      lease("karmada-system", "karmada-controller-manager", NOON)
          + lease("karmada-system", "karmada-scheduler", NOON);
  private static final Ref WEB = Ref.of(Kinds.DEPLOYMENT, "shop", "web");

  private static String lease(String namespace, String name, String renewed) {
    return "---\n{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: %s, name: %s}, spec: {renewTime: '%s'}}\n"
        .formatted(namespace, name, renewed);
  }

  private static String deployment(String namespace, String name) {
    return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: %s, name: %s, creationTimestamp: '%s'}, spec: {replicas: 1}}\n"
        .formatted(namespace, name, EARLIER);
  }

  private static String binding(String report) {
    return """
        ---
        apiVersion: work.karmada.io/v1alpha2
        kind: ResourceBinding
        metadata: {namespace: shop, name: web-deployment, creationTimestamp: '%s'}
        spec: {resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}, clusters: [{name: edge}]}
        status: {aggregatedStatus: [{clusterName: edge, %s}]}
        """
        .formatted(EARLIER, report);
  }

  private static ObjectNode edge(String mode, String status) {
    return Yaml.parse(
            "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: edge, creationTimestamp: '%s'}, spec: {syncMode: %s}, status: {%s}}"
                .formatted(EARLIER, mode, status))
        .asObject();
  }

  private static String ready(String status, String reason) {
    return "conditions: [{type: Ready, status: '%s', reason: %s, message: so}]"
        .formatted(status, reason);
  }

  private static Evidence server(String yaml, List<Resource> served) {
    Map<String, List<ObjectNode>> objects = new TreeMap<>();
    Stream.of(Kinds.NODE, Kinds.LEASE, Kinds.SERVICE, Kinds.DEPLOYMENT)
        .forEach(kind -> objects.put(kind.kind().name(), new ArrayList<>()));
    Yaml.parseAll(yaml)
        .forEach(
            it ->
                objects
                    .computeIfAbsent(
                        Ref.of(new KubeObject(it.asObject())).kind(), _ -> new ArrayList<>())
                    .add(it.asObject()));
    Map<String, Map<String, String>> versions = new TreeMap<>();
    served.forEach(
        it ->
            versions
                .computeIfAbsent(it.kind().apiVersion(), _ -> new TreeMap<>())
                .put(it.kind().name(), it.plural()));
    return new Evidence(NOON, "", versions, List.of(), List.of(), List.of(), Map.of(), List.of())
        .withListings(
            objects.entrySet().stream()
                .map(it -> new Evidence.Listing(it.getKey(), "", true, it.getValue()))
                .toList());
  }

  private static Evidence hub(String yaml, ObjectNode member, HubFacts.Visit visit) {
    return server(yaml, FleetResources.STORED)
        .withExhibit(
            HubFacts.EXHIBIT,
            new HubFacts(false, "", true, List.of(member), Map.of("edge", visit)));
  }

  private static Evidence soundHub(String yaml, HubFacts.Visit visit) {
    return hub(LEADERS + yaml, edge("Push", ready("True", "ClusterReady")), visit);
  }

  private static void assertOnly(Doctor doctor, Evidence evidence, String code, String... words) {
    List<Finding> findings = new HubDoctor(doctor).diagnose(evidence).findings();
    assertThat(findings).map(Finding::code).containsExactly(code);
    assertThat(
            findings.getFirst().message()
                + findings.getFirst().fix()
                + findings.getFirst().symptoms())
        .contains(words);
  }

  private static void assertOnly(Evidence evidence, String code, String... words) {
    assertOnly(Doctor.of(List.of()), evidence, code, words);
  }

  @Test
  void aTemplateWithoutPodsIsNoTrouble() {
    assertThat(
            new HubDoctor(Doctor.general())
                .diagnose(soundHub(deployment("shop", "web"), HubFacts.Visit.NONE))
                .findings())
        .isEmpty();
  }

  @Test
  void aPullMemberIsUnknownSinceItsAgentIsSilent() {
    assertOnly(
        hub(
            LEADERS + lease("karmada-cluster", "edge", EARLIER),
            edge("Pull", ready("Unknown", "ClusterStatusUnknown")),
            HubFacts.Visit.NONE),
        "member-agent-silent",
        "3 hours",
        "not its host cluster");
  }

  @Test
  void aMemberHasNoStatusSinceNoControllerRuns() {
    assertOnly(
        hub(
            lease("karmada-system", "karmada-controller-manager", EARLIER),
            edge("Push", ""),
            HubFacts.Visit.NONE),
        "hub-controllers-down",
        "3 hours",
        "never been given a status");
    assertOnly(
        hub(lease("kube-system", "other", NOON), edge("Push", ""), HubFacts.Visit.NONE),
        "hub-controllers-down",
        "never taken");
  }

  @Test
  void aLoopbackAddressWorksOnlyFromHere() {
    Walk walk =
        new Walk(
            NOON,
            new Walk.Route("https://127.0.0.1:6443", "127.0.0.1", 6443, "", List.of()),
            new Walk.Trust("", false, List.of(), List.of(), null),
            null,
            null,
            new Walk.Answer(200, true, "", "", List.of()));
    assertOnly(
        hub(
            LEADERS,
            edge("Push", ready("False", "ClusterNotReachable")),
            new HubFacts.Visit("", walk, null)),
        "member-unreachable-from-hub",
        "own machine");
  }

  @Test
  void namesThePartsThatAnInstallLeftOut() {
    String api =
        "---\n{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1alpha1.cluster.karmada.io}, spec: {service: {namespace: karmada-system, name: aggregated}}}";
    assertOnly(
        server(LEADERS + api, FleetResources.STORED)
            .withExhibit(
                HubFacts.EXHIBIT, new HubFacts(false, "HTTP 503", false, List.of(), Map.of())),
        "hub-api-unavailable",
        "Service karmada-system/aggregated, which does not exist");
    assertOnly(
        server(LEADERS, List.of())
            .withExhibit(HubFacts.EXHIBIT, new HubFacts(false, "", true, List.of(), Map.of())),
        "hub-crds-missing",
        "PropagationPolicy",
        "retries");
  }

  @ParameterizedTest
  @CsvSource({
    "no matches for kind \"Widget\", copy-kind-missing",
    "namespaces \"shop\" not found, copy-namespace-missing",
    "services \"web\" is forbidden: exceeded quota: small, copy-over-quota",
    "web is invalid: spec.selector: field is immutable, copy-immutable",
    "admission webhook denied the request, copy-refused",
    "something new, unknown-trouble"
  })
  void readsAMembersRefusal(String message, String code) {
    assertOnly(
        soundHub(binding("appliedMessage: '" + message + "'"), HubFacts.Visit.NONE), code, "edge");
  }

  @Test
  void hangsAnUnhealthyCopyUnderItsCauseOnTheMember() {
    Rule onMember =
        (cluster, notes) ->
            cluster
                .get(WEB)
                .ifPresent(
                    _ -> {
                      notes.symptom(Symptom.acute(WEB, "has no pod"));
                      notes.cause(
                          Cause.of(
                                  "secret-missing",
                                  Ref.of(Kinds.SECRET, "shop", "db"),
                                  "It lacks a Secret.",
                                  "Make it.")
                              .explains(WEB));
                    });
    HubFacts.Visit visit =
        new HubFacts.Visit("", null, server(deployment("shop", "web"), List.of()));
    assertOnly(
        Doctor.of(List.of(onMember)),
        soundHub(deployment("shop", "web") + binding("applied: true, health: Unhealthy"), visit),
        "secret-missing",
        "On edge: It lacks",
        "web on edge is not healthy");
  }

  @Test
  void anAddressInsideTheHostClusterServesOnlyThere() {
    Ref agent = Ref.of(Kinds.DEPLOYMENT, "karmada-system", "karmada-agent");
    HostFacts facts =
        new HostFacts(
            List.of(
                new HostFacts.Pointer(
                    agent,
                    Ref.of(Kinds.SECRET, "karmada-system", "config"),
                    "karmada-apiserver.karmada-system.svc.cluster.local")));
    String member = deployment("karmada-system", "karmada-agent");
    String host =
        deployment("karmada-system", "karmada-apiserver")
            + "---\n{apiVersion: v1, kind: Service, metadata: {namespace: karmada-system, name: karmada-apiserver}}";
    assertOnly(
        server(member, List.of()).withExhibit(HostFacts.EXHIBIT, facts),
        "hub-address-in-cluster-only",
        "karmada-agent",
        "only inside");
    assertOnly(
        server(member + host, List.of()).withExhibit(HostFacts.EXHIBIT, facts),
        "host-not-hub",
        "not of the hub");
  }
}
