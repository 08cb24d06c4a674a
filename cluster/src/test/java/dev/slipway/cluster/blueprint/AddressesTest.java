package dev.slipway.cluster.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.text.Secret;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource({
    "NONE, '', 6443, itself, 192.0.2.11",
    "NONE, 192.0.2.99, 6443, itself, 192.0.2.99",
    "NONE, 192.0.2.99, 8443, 192.0.2.99, 192.0.2.99",
    "HAPROXY, '', 6443, 127.0.0.1, 127.0.0.1",
    "KUBE_VIP, 192.0.2.99, 6443, itself, 192.0.2.99"
  })
  void resolvesTheEndpointByRole(
      ApiEndpoint.Balancer balancer,
      String address,
      int port,
      String onControlPlane,
      String onWorker) {
    Addresses addresses =
        new Addresses(
            Specs.highlyAvailable()
                .with(it -> it.endpoint = Specs.endpoint(balancer, address, port))
                .spec());
    assertThat(addresses.endpointAddressFor(Set.of(Role.CONTROL_PLANE, Role.WORKER)))
        .isEqualTo(onControlPlane.replace("itself", Node.IP));
    assertThat(addresses.endpointAddressFor(Set.of(Role.WORKER))).isEqualTo(onWorker);
  }

  @Test
  void leavesTheEndpointToTheUsersDns() {
    Specs specs = Specs.small();
    specs.endpoint = new ApiEndpoint("api.example.test", "", 6443, true, ApiEndpoint.Balancer.NONE);
    assertThat(new Addresses(specs.spec()).endpointAddressFor(Set.of(Role.WORKER))).isEmpty();
  }

  @Test
  void keepsTheCertificateWhenAWorkerIsAdded() {
    Specs larger = Specs.small().with(it -> it.hosts.add(Specs.host(4, Role.WORKER)));
    assertThat(new Addresses(larger.spec()).apiNames())
        .isEqualTo(new Addresses(Specs.small().spec()).apiNames())
        .contains("lb.kubesphere.local", "10.233.0.1", "127.0.0.1", "node1", "192.0.2.11")
        .doesNotContain("");
  }

  @Test
  void keepsTheClusterAndItsEtcdAwayFromProxies() {
    Specs specs = Specs.small();
    specs.etcdType = Etcd.Type.EXTERNAL;
    specs.externalEtcd =
        new Etcd.External(
            List.of("https://db.example.test:2379/", "https://[fd00::7]:2379", "http://[fd00::8]"),
            "",
            "",
            Secret.NONE);
    specs.proxy = new Registry.Proxy(Secret.NONE, Secret.NONE, List.of(".corp.test"), "");
    assertThat(new Addresses(specs.spec()).noProxy())
        .contains(
            "db.example.test",
            "fd00::7",
            "fd00::8",
            ".corp.test",
            "10.233.64.0/18",
            "192.0.2.13",
            "lb.kubesphere.local");
  }
}
