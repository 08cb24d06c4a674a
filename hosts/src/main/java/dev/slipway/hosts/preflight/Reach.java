package dev.slipway.hosts.preflight;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.ssh.Shell;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tries the TCP connections that the cluster will make, from the hosts themselves. */
public final class Reach {
  private record Target(Route.Kind kind, String name) {}

  private record Blocked(Route route, Knock.Answer answer) {}

  private Reach() {}

  /**
   * One finding for each target that some host cannot reach. Hosts without a shell are left out.
   *
   * @param fresh the hosts that do not belong to the cluster yet; only routes from or to them count
   */
  public static List<Finding> check(
      Blueprint blueprint, Map<String, Shell> shells, Set<String> fresh)
      throws InterruptedException {
    Map<String, List<Route>> routes =
        Route.of(blueprint.spec(), fresh).stream()
            .filter(route -> shells.containsKey(route.from()))
            .filter(route -> route.kind() != Route.Kind.HOST || shells.containsKey(route.to()))
            .collect(Collectors.groupingBy(Route::from, LinkedHashMap::new, Collectors.toList()));
    Together<String, List<Blocked>> tried =
        Together.each(
            routes.keySet(),
            host -> blocked(requireNonNull(shells.get(host)), requireNonNull(routes.get(host))));
    List<Finding> findings = new ArrayList<>(tried.findings());
    tried.results().values().stream()
        .flatMap(List::stream)
        .collect(
            Collectors.groupingBy(
                one -> new Target(one.route().kind(), one.route().to()),
                LinkedHashMap::new,
                Collectors.toList()))
        .forEach((target, blocked) -> findings.add(finding(blueprint.spec(), target, blocked)));
    return List.copyOf(findings);
  }

  private static List<Blocked> blocked(Shell shell, List<Route> routes)
      throws InterruptedException {
    Map<Knock, Knock.Answer> answers =
        Knock.all(shell, routes.stream().map(Route::knock).distinct().toList());
    List<Blocked> blocked =
        routes.stream()
            .map(route -> new Blocked(route, requireNonNull(answers.get(route.knock()))))
            .filter(one -> !one.route().isProvedBy(one.answer()))
            .toList();
    // A name that does not resolve is the whole reason why its balancer cannot be reached.
    boolean nameless = blocked.stream().anyMatch(one -> one.route().kind() == Route.Kind.NAME);
    return blocked.stream()
        .filter(one -> !nameless || one.route().kind() != Route.Kind.BALANCER)
        .toList();
  }

  private static Finding finding(ClusterSpec spec, Target target, List<Blocked> blocked) {
    String name = target.name();
    String from = Words.list(blocked.stream().map(one -> one.route().from()).distinct().toList());
    String ports =
        Words.list(
            blocked.stream().map(one -> one.route().knock().port() + "/tcp").distinct().toList());
    Finding finding =
        switch (target.kind()) {
          case HOST ->
              Finding.error(
                  "port-unreachable",
                  name,
                  "%s cannot reach %s on %s.".formatted(from, name, ports),
                  "Open that in the hosts' firewalls and in any between them, such as a security group, and check internalAddress.");
          case BALANCER ->
              spec.origins()
                  .place(
                      Finding.error(
                          "balancer-unreachable",
                          name,
                          "%s cannot reach the balancer at %s.".formatted(from, name),
                          "Start the balancer, or set controlPlaneEndpoint.internalLoadbalancer. Some balancers stay silent until an API server is up."),
                      "controlPlaneEndpoint.address");
          case ETCD ->
              spec.origins()
                  .place(
                      Finding.error(
                          "etcd-unreachable",
                          name,
                          "%s cannot connect to the external etcd at %s.".formatted(from, name),
                          "Start that member and open its port to the control planes."),
                      "etcd.external.endpoints");
          case NAME ->
              spec.origins()
                  .place(
                      Finding.error(
                          "endpoint-unresolved",
                          name,
                          "%s cannot resolve %s.".formatted(from, name),
                          "Add the name to your DNS, or remove externalDNS."),
                      "controlPlaneEndpoint.externalDNS");
        };
    return finding
        .withEvidence(
            blocked.stream()
                .limit(10)
                .map(one -> one.route().from() + " to " + one.route().knock() + ": " + one.answer())
                .toList())
        .asJudgement();
  }
}
