package dev.slipway.doctor.rules.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import dev.slipway.doctor.evidence.Kinds;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficRulesTest {
  private static final String TIMEOUT =
      "Get \"http://orders/\": dial tcp 10.96.0.7:80: i/o timeout";
  private static final String NO_HOST = "dial tcp: lookup orders on 10.96.0.10:53: no such host";

  private static Scene shop(String service, String pod, String env, String log) {
    return Scene.of(
            """
      {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}}
      ---
      {apiVersion: v1, kind: Service, metadata: {name: kube-dns, namespace: kube-system},
       spec: {clusterIP: 10.96.0.10, selector: {app: dns}}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: dns, namespace: kube-system, labels: {app: dns}},
       status: {conditions: [{type: Ready, status: "True"}]}}
      ---
      {apiVersion: v1, kind: Service, metadata: {name: orders, namespace: shop},
       spec: {%s clusterIP: 10.96.0.7, selector: {app: orders}, ports: [{port: 80, targetPort: 8080}]}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: orders, namespace: shop, labels: {app: orders}},
       spec: {nodeName: b, containers: [{name: main, ports: [{name: http, containerPort: 8080}]}]},
       status: {podIP: 10.244.1.5, conditions: [{type: Ready, status: "True"}]}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, labels: {app: web}},
       spec: {%s nodeName: a, containers: [{name: main, env: [%s]}]},
       status: {podIP: 10.244.2.9, conditions: [{type: Ready, status: "True"}],
                containerStatuses: [{name: main, ready: true, state: {running: {}}}]}}
      """
                .formatted(service, pod, env))
        .log("shop", "web", "main", log);
  }

  private static List<String> codes(Scene scene) {
    return scene.alarms().stream().map(Finding::code).toList();
  }

  private static String policy(String spec) {
    return "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p, namespace: shop}, spec: {%s}}"
        .formatted(spec);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          service-name-wrong | | | lookup odrers on 10.96.0.10:53: no such host
          service-name-wrong | | | request to http://orders.prod.svc/ failed
          service-missing | | | getaddrinfo ENOTFOUND billing
          service-port-missing | | {name: DB_HOST, value: orders}, {name: DB_PORT, value: "81"} | connection refused
          calls-localhost | | | dial tcp 127.0.0.1:8080: connect: connection refused
          calls-stale-address | | {name: URL, value: "http://10.96.3.3"} | dial tcp 10.96.3.3:80: i/o timeout
          wrong-scheme | | | Get "https://orders:80": http: server gave HTTP response to HTTPS client
          proxy-takes-cluster-traffic | | {name: HTTP_PROXY, value: "http://p:3128"} | request to http://orders failed
          dns-policy-bypasses-cluster | hostNetwork: true, | | bad address 'orders'
          dns-policy-bypasses-cluster | dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.1]}, | | bad address 'orders'
          host-alias-hides-service | hostAliases: [{ip: 192.0.2.1, hostnames: [orders]}], | | cannot reach orders
           | | {name: HTTP_PROXY, value: "http://p:3128"}, {name: no_proxy, value: orders} | request to http://orders failed
           | hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet, | | bad address 'orders'
           | | | lookup example.com on 10.96.0.10:53: no such host
           | | | main.go:123 error: request failed at 12:30:45
           | | | GET http://orders:81/ returned 500
           | | | optional exporter http://tracing:4318 is unreachable
           | | | 2026-01-01T11:00:00Z getaddrinfo ENOTFOUND billing
          """)
  void aComplaintCountsOnlyIfTheObjectsConfirmIt(
      @Nullable String code, @Nullable String pod, @Nullable String env, String log) {
    Scene scene = shop("", Objects.toString(pod, ""), Objects.toString(env, ""), log);

    assertThat(codes(scene)).isEqualTo(Stream.ofNullable(code).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | podSelector: {}
          false | podSelector: {matchLabels: {app: other}}
          false | ingress: [{}]
          true  | ingress: [{ports: [{port: 80}]}]
          false | ingress: [{ports: [{port: http}]}]
          false | ingress: [{ports: [{port: 8000, endPort: 9000}]}]
          true  | ingress: [{ports: [{port: 8080, protocol: UDP}]}]
          true  | ingress: [{from: [{podSelector: {matchLabels: {app: front}}}]}]
          false | ingress: [{from: [{namespaceSelector: {matchLabels: {team: a}}}]}]
          true  | ingress: [{from: [{namespaceSelector: {matchLabels: {team: b}}, podSelector: {}}]}]
          false | ingress: [{from: [{ipBlock: {cidr: 10.244.0.0/16}}]}]
          true  | ingress: [{from: [{ipBlock: {cidr: 10.244.0.0/16, except: [10.244.2.0/24]}}]}]
          true  | policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}]}]
          """)
  void policiesSeeThePodsPortAndLabels(boolean blocked, String spec) {
    assertThat(codes(shop("", "", "", TIMEOUT).and(policy(spec))))
        .isEqualTo(blocked ? List.of("network-policy-blocks") : List.of());
  }

  @Test
  void anEgressPolicyThatForgetsDnsIsNamed() {
    Scene scene =
        shop("", "", "", NO_HOST)
            .and(policy("policyTypes: [Egress], egress: [{to: [{podSelector: {}}]}]"));

    assertThat(scene.alarms())
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains("DNS", "UDP port 53");
  }

  @Test
  void localTrafficNeedsALocalPod() {
    assertThat(codes(shop("internalTrafficPolicy: Local,", "", "", TIMEOUT)))
        .containsExactly("service-no-local-pod");
  }

  @Test
  void aSelectorMayCatchPodsThatServeNothing() {
    Scene scene =
        shop("", "", "", TIMEOUT)
            .and(
                """
                {apiVersion: v1, kind: Pod, metadata: {name: worker, namespace: shop, labels: {app: orders}},
                 status: {conditions: [{type: Ready, status: "True"}]}}
                """);

    assertThat(codes(scene)).containsExactly("service-selects-foreign-pods");
  }

  @Test
  void servicesThatWereNotReadAreNotMissing() {
    assertThat(codes(shop("", "", "", NO_HOST).hiding(Kinds.SERVICE))).isEmpty();
  }

  @Property(tries = 200, seed = "4")
  void aUrlIsFoundAmidAnyWordsAndLosesItsPassword(@ForAll String before, @ForAll String after) {
    assertThat(Address.in(before + " postgres://app:pw@db.shop:5432/x " + after))
        .contains(new Address("postgres", "db.shop", 5432));
  }
}
