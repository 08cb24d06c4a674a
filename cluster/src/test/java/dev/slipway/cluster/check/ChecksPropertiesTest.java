package dev.slipway.cluster.check;

import static dev.slipway.cluster.blueprint.Specs.flags;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.blueprint.Specs;
import dev.slipway.cluster.config.KubeadmConfig;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Dns;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.cluster.spec.Role;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ChecksPropertiesTest {
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "/",
          "[",
          "[]:1",
          ":",
          "::",
          "::/0",
          "%s",
          "a=b,",
          "node1",
          "192.0.2.11",
          "2001:db8::1",
          "10.233.0.0/18",
          "10.0.0.0/32",
          "10.0.0.0/33",
          "fd00::/8",
          "fd00:2::/108",
          "https://a.example",
          "a:99999",
          "x\ny",
          "a.".repeat(5000),
          "a-".repeat(5000));
  private static final List<Integer> NUMBERS =
      List.of(Integer.MIN_VALUE, -1, 0, 1, 24, 28, 31, 32, 120, 128, 6443, Integer.MAX_VALUE);

  private static final List<BiConsumer<Specs, Random>> DAMAGE =
      List.of(
          (it, _) -> it.hosts.clear(),
          (it, random) -> it.hosts.add(host(random)),
          (it, random) -> it.name = any(random, TEXTS),
          (it, random) ->
              it.endpoint =
                  new ApiEndpoint(
                      random.nextBoolean() ? "lb" : any(random, TEXTS),
                      any(random, TEXTS),
                      any(random, NUMBERS),
                      random.nextBoolean(),
                      any(random, List.of(ApiEndpoint.Balancer.values()))),
          (it, random) -> it.version = new Version(random.nextInt(3), random.nextInt(50), 0),
          (it, random) -> it.version = new Version(1, random.nextInt(24, 40), 0),
          (it, random) -> it.podRanges = some(random),
          (it, random) -> it.serviceRanges = some(random),
          (it, random) -> it.nodeMaskSize = any(random, NUMBERS),
          (it, random) -> it.nodeMaskSize6 = any(random, NUMBERS),
          (it, random) -> it.maxPods = any(random, NUMBERS),
          (it, random) -> it.plugin = any(random, List.of(Network.Plugin.values())),
          (it, random) -> it.etcdType = any(random, List.of(Etcd.Type.values())),
          (it, random) -> it.etcdPort = any(random, NUMBERS),
          (it, random) -> it.etcdDataDir = any(random, TEXTS),
          (it, random) -> it.externalEtcd = new Etcd.External(some(random), "", "", Secret.NONE),
          (it, random) -> it.featureGates = Map.of(any(random, TEXTS), true),
          (it, random) -> it.kubeletConfiguration.set("featureGates", Json.tree(some(random))),
          (it, random) ->
              it.apiServerFlags =
                  flags("feature-gates=" + any(random, TEXTS), any(random, TEXTS) + "=1"),
          (it, random) -> it.extraSans = some(random),
          (it, random) -> it.privateRegistry = "r.example/" + any(random, TEXTS),
          (it, random) -> it.mirrors = Map.of(any(random, TEXTS), some(random)),
          (it, random) ->
              it.dns =
                  new Dns(
                      any(random, TEXTS),
                      "",
                      "",
                      "",
                      some(random),
                      List.of(new Dns.Zone(some(random), some(random), 0, List.of())),
                      List.of()));

  @Property(seed = "1", tries = 600)
  void anyDamageGivesPlacedFindingsAndWhatPassesCanBeRendered(@ForAll long seed) {
    Random random = new Random(seed);
    Specs specs = Specs.small();
    specs.origins = new Origins(Map.of("", new Position("file", 1)));
    for (int left = random.nextInt(1, 8); left > 0; left--) {
      any(random, DAMAGE).accept(specs, random);
    }

    List<Finding> findings = Checks.of(specs.spec(), ChecksTest.TODAY);

    assertThat(findings)
        .allSatisfy(
            finding -> {
              assertThat(finding.position()).isNotNull();
              assertThat(finding.message()).endsWith(".");
              assertThat(finding.fix()).matches("[A-Z].*[.?]");
            });
    if (findings.stream().noneMatch(Finding::isError)) {
      Node node = Node.of(specs.spec().nodes().getFirst(), "amd64");
      assertThat(KubeadmConfig.render(specs.blueprint(), node)).contains("ClusterConfiguration");
    }
  }

  private static Host host(Random random) {
    Host.Taint taint = new Host.Taint(any(random, TEXTS), any(random, TEXTS), any(random, TEXTS));
    return new Host(
        any(random, TEXTS),
        any(random, TEXTS),
        any(random, TEXTS),
        "",
        Set.of(any(random, List.of(Role.values()))),
        Set.of(),
        Map.of(any(random, TEXTS), any(random, TEXTS)),
        List.of(taint));
  }

  private static List<String> some(Random random) {
    return Stream.generate(() -> any(random, TEXTS)).limit(random.nextInt(3)).toList();
  }

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
