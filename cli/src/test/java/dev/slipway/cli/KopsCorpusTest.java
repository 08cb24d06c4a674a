package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Iam;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.json.Json;
import dev.slipway.testing.FaultyCloud.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Real kOps files through the real commands, compared with what kOps makes of them. */
@Tag("long")
class KopsCorpusTest {
  private static final int LEAST_THAT_APPLY = 22;

  static Stream<Path> files() throws IOException {
    String corpus = System.getenv("SLIPWAY_CORPUS");
    Assumptions.assumeTrue(
        corpus != null, "SLIPWAY_CORPUS does not name a folder of real users' files");
    try (Stream<Path> files = Files.list(Path.of(corpus, "kops"))) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList().stream();
    }
  }

  @Test
  void enoughPassTheCheck(@TempDir Path folder) throws IOException {
    assertThat(files().filter(file -> errors(file, folder).isEmpty()))
        .hasSizeGreaterThanOrEqualTo(LEAST_THAT_APPLY);
  }

  @ParameterizedTest
  @MethodSource("files")
  void appliesPlansCleanAndDeletesToNothingOrIsRefusedForAField(Path file, @TempDir Path folder)
      throws IOException {
    List<JsonNode> errors = errors(file, folder);
    if (!errors.isEmpty()) {
      assertThat(errors).allMatch(it -> it.has("line") && !Json.text(it.path("subject")).isEmpty());
      return;
    }
    try (AwsAccount account = new AwsAccount(file, folder, Fault.PAGING)) {
      Map<String, Integer> before = account.moto.holdings();

      account.run("apply --yes --no-wait");

      Map<String, Integer> kops = countsOfKops(file);
      if (!kops.isEmpty()) {
        Map<String, Integer> made = account.moto.holdingsSince(before);
        // The groups launch these, so Terraform does not list them.
        assertThat(made.remove("instance")).isPositive();
        assertThat(made).isEqualTo(explained(kops, account.cluster));
      }
      assertThat(account.objects())
          .isNotEmpty()
          .allMatch(key -> key.matches("_slipway/.*|.*/(jwks|openid-configuration)"));
      assertThat(account.run("plan")).isEmpty();

      account.run("delete --yes");

      assertThat(account.moto.holdingsSince(before)).isEmpty();
      assertThat(account.objects()).isEmpty();
    }
  }

  private static List<JsonNode> errors(Path file, Path home) {
    Run check =
        Run.of(
            Map.of("SLIPWAY_HOME", home.toString()), "check", "-f", file.toString(), "-o", "json");
    List<JsonNode> errors =
        Json.items(check.json().path("findings"))
            .filter(it -> Json.text(it.path("severity")).equals("error"))
            .toList();
    assertThat(check.exitCode()).isEqualTo(errors.isEmpty() ? 0 : 1);
    return errors;
  }

  /** Empty for a file for which kOps's tests have no Terraform. */
  private static Map<String, Integer> countsOfKops(Path file) throws IOException {
    return Files.readAllLines(file.resolveSibling("expected-resources.tsv")).stream()
        .map(line -> line.split("\t", -1))
        .filter(row -> row[0].equals(file.getFileName().toString()))
        .collect(
            Collectors.toMap(
                row -> row[1].replaceFirst("aws_", ""), row -> Integer.valueOf(row[2])));
  }

  /** The rules of "Differences from kOps" in docs/aws-resources.md, in their order. */
  private static Map<String, Integer> explained(Map<String, Integer> kops, AwsCluster cluster) {
    Map<String, Integer> ours = new TreeMap<>(kops);
    Bastion bastion = cluster.bastion();
    int balancers = 1 + one(bastion != null);
    Stream.of("lb", "lb_listener", "lb_target_group").forEach(type -> ours.put(type, balancers));
    ours.merge("security_group", balancers - kops.getOrDefault("lb", 0), Integer::sum);
    ours.put(
        "route53_record",
        cluster.api().dns() == Api.Dns.NONE
            ? 0
            : 1 + one(bastion != null && !bastion.publicName().isEmpty()));
    ours.merge(
        "route",
        -one(cluster.vpc().subnets().stream().anyMatch(it -> it.isPublic() && !it.isShared())),
        Integer::sum);
    ours.put("ebs_volume", cluster.etcdMembers().size());
    ours.put("network_interface", cluster.etcdMembers().size());
    ours.put(
        "autoscaling_lifecycle_hook",
        cluster.groups().size() - cluster.groupsIn(GroupRole.BASTION).size());
    ours.put("iam_role_policy", inlinePolicies(cluster));
    ours.put("key_pair", one(!cluster.access().sshPublicKey().isEmpty()));
    ours.put("security_group_rule", inboundRules(cluster));

    Stream.of("vpc_dhcp_options", "vpc_dhcp_options_association", "s3_object")
        .forEach(ours::remove);
    ours.values().removeIf(count -> count == 0);
    return ours;
  }

  private static int inlinePolicies(AwsCluster cluster) {
    Iam iam = cluster.iam();
    return Stream.of(GroupRole.values())
            .filter(
                role ->
                    cluster.groupsIn(role).stream()
                        .anyMatch(it -> it.machine().instanceProfile().isEmpty()))
            .mapToInt(
                role ->
                    one(role != GroupRole.BASTION)
                        + one(iam.additionalPolicies().containsKey(role)))
            .sum()
        + iam.serviceAccounts().stream().mapToInt(it -> one(!it.inlinePolicy().isEmpty())).sum();
  }

  /** By the table of security groups on the same page. */
  private static int inboundRules(AwsCluster cluster) {
    Set<String> controlPlanes = overrides(cluster, GroupRole.CONTROL_PLANE);
    Set<String> nodes = overrides(cluster, GroupRole.NODE);
    int ssh = cluster.bastion() == null ? cluster.access().ssh().size() : 1;
    int fromWorkers = 5 + one(cluster.settings().network().plugin() == Network.Plugin.CALICO);
    return one(controlPlanes.contains(""))
            * (ssh + controlPlanes.size() + fromWorkers * nodes.size() + 2)
        + one(nodes.contains(""))
            * (ssh + controlPlanes.size() + nodes.size() + 2 * cluster.access().nodePorts().size())
        + one(cluster.api().balancer().securityGroupOverride().isEmpty())
            * 2
            * cluster.access().api().size()
        + one(cluster.bastion() != null) * (2 + 2 * cluster.access().ssh().size());
  }

  /** The role's security groups; "" is ours. */
  private static Set<String> overrides(AwsCluster cluster, GroupRole role) {
    return cluster.groupsIn(role).stream()
        .map(it -> it.machine().securityGroupOverride())
        .collect(Collectors.toSet());
  }

  private static int one(boolean holds) {
    return holds ? 1 : 0;
  }
}
