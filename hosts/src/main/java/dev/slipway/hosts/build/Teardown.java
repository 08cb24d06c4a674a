package dev.slipway.hosts.build;

import dev.slipway.cluster.recipe.Reset;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.Step;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.Settled;
import dev.slipway.hosts.observe.Site;
import dev.slipway.hosts.preflight.HostFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What deleting a cluster comes to. Only hosts that carry its CA are touched.
 *
 * @param hosts those to reset
 * @param findings about those that will not be
 * @param complete whether the resets leave no host that may still be the cluster's
 */
public record Teardown(List<String> hosts, List<Finding> findings, boolean complete) {
  public static final String DESCRIPTION = "Remove Kubernetes and all its data";

  public static Teardown of(Site site, Optional<KnownCluster> stored) throws InterruptedException {
    ClusterSpec spec = site.inventory().spec();
    stored.ifPresent(known -> Settled.requireSameCluster(known, spec));
    List<Finding> moved = stored.map(known -> Settled.movedFolders(known, spec)).orElse(List.of());
    if (!moved.isEmpty()) {
      throw new Failure(moved);
    }
    Together<String, HostFacts> surveys =
        Together.each(spec.hosts().stream().map(Host::name).toList(), site::survey);
    List<String> ours = new ArrayList<>();
    List<Finding> findings = new ArrayList<>(surveys.findings());
    surveys
        .results()
        .forEach(
            (host, facts) -> {
              if (stored
                  .filter(known -> known.owns(facts.authorityPem(), facts.etcdAuthorityPem()))
                  .isPresent()) {
                ours.add(host);
              } else if (!(facts.authorityPem() + facts.etcdAuthorityPem()).isBlank()) {
                findings.add(
                    Finding.error(
                        "host-not-ours",
                        host,
                        "%s belongs to a cluster that was not built from here as \"%s\", so it is left as it is."
                            .formatted(host, spec.name()),
                        "Use the --name and SLIPWAY_HOME that it was built with, or the tool that built it."));
              }
            });
    List<KnownCluster.Member> unlisted =
        stored.map(known -> known.hostsMissingFrom(spec)).orElse(List.of());
    unlisted.forEach(
        member ->
            findings.add(
                Finding.warning(
                    "host-not-in-file",
                    member.name(),
                    "%s is part of the cluster but not of this file, so it is left as it is."
                        .formatted(member.name()),
                    "Add it to the file, and delete again.")));
    return new Teardown(ours, findings, surveys.findings().isEmpty() && unlisted.isEmpty());
  }

  public static String stepId(String host) {
    return "host/" + host + "/reset";
  }

  public Report run(Site site, Progress progress) throws InterruptedException {
    String script = Reset.script(site.inventory().spec());
    return Plan.of(
            hosts.stream()
                .map(
                    host ->
                        Step.of(
                            stepId(host),
                            host,
                            DESCRIPTION,
                            _ -> Commands.run(site, host, DESCRIPTION, script)))
                .toList())
        .run(progress, Diagnoser.NONE);
  }
}
