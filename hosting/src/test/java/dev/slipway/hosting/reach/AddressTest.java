package dev.slipway.hosting.reach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AddressTest {
  private static final KubeObject NODE =
      object(
          """
      metadata: {name: a}
      status:
        conditions: [{type: Ready, status: 'True'}]
        addresses: [{type: InternalIP, address: '2001:db8::1'}, {type: Hostname, address: a}, {type: ExternalIP, address: 192.0.2.1}]
      """);
  private static final KubeObject DEAD =
      object(
          "{metadata: {name: b}, status: {addresses: [{type: ExternalIP, address: 192.0.2.2}]}}");

  private static KubeObject object(String yaml) {
    return new KubeObject(Yaml.parse(yaml).asObject());
  }

  private static List<String> offered(List<String> given, String service, String host) {
    return Address.offered(
            new Settings.Exposure(Settings.Route.LOAD_BALANCER, 0, given, Map.of()),
            object(service),
            List.of(DEAD, NODE),
            host)
        .stream()
        .map(Address::url)
        .toList();
  }

  @Test
  void theUsersOwnComesFirstThenTheLoadBalancerThenLiveNodes() {
    assertThat(
            offered(
                List.of("https://hub.invalid:443"),
                "{spec: {ports: [{nodePort: 30001}]}, status: {loadBalancer: {ingress: [{hostname: lb.invalid}]}}}",
                "https://api.invalid:6443"))
        .containsExactly(
            "https://hub.invalid:443",
            "https://lb.invalid:5443",
            "https://192.0.2.1:30001",
            "https://[2001:db8::1]:30001",
            "https://api.invalid:30001");
  }

  @Test
  void neitherLoopbackNorANameInsideTheHostIsEverOffered() {
    assertThat(
            offered(
                List.of(),
                "{spec: {clusterIP: 10.96.0.9, ports: [{port: 5443}]}, status: {loadBalancer: {ingress: [{hostname: localhost}, {ip: 127.0.0.1}]}}}",
                "https://127.0.0.1:6443"))
        .isEmpty();
  }
}
