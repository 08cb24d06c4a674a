package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.cloud.kinds.Ingress;
import dev.slipway.aws.cloud.kinds.Rule;
import dev.slipway.aws.cloud.resource.Known;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who can reach which port. */
class FirewallTest {
  @ParameterizedTest
  @ValueSource(strings = {"calico", "cilium", "flannel", "cni"})
  void workersReachAllOfAControlPlaneButEtcdAndSsh(String plugin) {
    List<Rule> rules = rules(Samples.SMALL.replace("calico", plugin), "masters");

    assertThat(
            IntStream.rangeClosed(1, 65_535).filter(port -> !admits(rules, port, group("nodes"))))
        .containsExactly(22, 2379, 2380, 2381);
  }

  @Test
  void onlyControlPlanesReachEtcd() {
    for (String file :
        List.of(Samples.SMALL, Samples.with(Samples.LARGE, "nodePortAccess: [0.0.0.0/0]"))) {
      assertThat(rules(file, "masters"))
          .filteredOn(
              rule ->
                  IntStream.of(2379, 2380, 2381)
                      .anyMatch(port -> admits(List.of(rule), port, rule.source())))
          .extracting(Rule::source)
          .containsExactly(group("masters"));
    }
  }

  @Test
  void withABastionOnlyTheBalancersAreOpenToAddresses() {
    for (String inner : List.of("masters", "nodes", "bastion")) {
      assertThat(rules(Samples.LARGE, inner)).allMatch(rule -> Known.isStandIn(rule.source()));
    }
    assertThat(rules(Samples.LARGE, "api-elb"))
        .map(Rule::toString)
        .containsExactly(
            "tcp 443 from 192.0.2.0/24",
            "icmp 3/4 from 192.0.2.0/24",
            "tcp 443 from ::/0",
            "icmpv6 2 from ::/0");
    assertThat(rules(Samples.LARGE, "bastion-elb"))
        .map(Rule::toString)
        .containsExactly("tcp 22 from 198.51.100.0/24", "icmp 3/4 from 198.51.100.0/24");
  }

  @Test
  void aProtocolIsTheSameByNameAndByNumber() {
    assertThat(new Rule("58", 2, -1, "::/0")).isEqualTo(new Rule("icmpv6", 2, -1, "::/0"));
  }

  private static boolean admits(List<Rule> rules, int port, String source) {
    return rules.stream()
        .anyMatch(
            it ->
                it.source().equals(source)
                    && (it.protocol().equals("-1")
                        || (it.protocol().equals("tcp") && it.from() <= port && port <= it.to())));
  }

  private static List<Rule> rules(String file, String group) {
    return Drawing.of(file).state(Ingress.KIND, Ingress.State.class, group).rules();
  }

  private static String group(String name) {
    return "(new security group %s.%s)".formatted(name, Samples.NAME);
  }
}
