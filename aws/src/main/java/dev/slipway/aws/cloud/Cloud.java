package dev.slipway.aws.cloud;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.design.Design;
import dev.slipway.aws.cloud.design.Launch;
import dev.slipway.aws.cloud.kinds.Kinds;
import dev.slipway.aws.cloud.kinds.Servers;
import dev.slipway.aws.cloud.kinds.Subnets;
import dev.slipway.aws.cloud.kinds.Vpcs;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Outline;
import dev.slipway.aws.cloud.resource.Planner;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.shared.Neighbours;
import dev.slipway.aws.cloud.shared.Shared;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Plans for one cluster that has passed its checks. Planning only reads, and throws a {@link
 * Failure} if it cannot read everything, since unknown is not absent.
 */
public final class Cloud {
  private static final Outline NOTHING =
      new Outline(List.of(), List.of(), Map.of(), List.of(), List.of());

  private final Aws aws;
  private final AwsCluster cluster;
  private final Account account;
  private final Neighbours neighbours;

  public Cloud(Aws aws, AwsCluster cluster) {
    this.aws = aws;
    this.cluster = cluster;
    this.account = new Account(aws, cluster.names());
    this.neighbours = new Neighbours(aws, cluster, account.mark());
  }

  /** From what AWS holds to what the file asks for. */
  public CloudPlan plan(Launch launch) throws InterruptedException {
    String accountId = explained(() -> aws.sts().getCallerIdentity().account());
    Survey survey = new Survey(account);
    FutureTask<Shared> lookups = new FutureTask<>(() -> Shared.read(aws, cluster, accountId));
    List<Found<?>> found;
    try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
      thread.execute(lookups);
      found =
          survey.read(
              Kinds.ALL.stream()
                  .filter(it -> Kinds.DESIGNED.contains(it) || it.equals(Servers.KIND))
                  .toList());
    }
    if (lookups.state() != Future.State.SUCCESS) {
      throw new IllegalStateException(lookups.exceptionNow());
    }
    Shared shared = lookups.resultNow();
    Optional<Finding> kops = explained(() -> neighbours.kops(found));
    if (kops.isPresent()) {
      return planOf(NOTHING, List.of(kops.get()), found);
    }
    if (shared.findings().stream().anyMatch(it -> it.isError() && !it.judgement())) {
      return planOf(NOTHING, shared.findings(), found);
    }
    Design design = new Design(cluster, shared.given(), launch);
    Outline outline =
        new Sequence(cluster, account.mark(), design, found, survey.ours(Servers.KIND)).outline();
    List<Finding> findings = new ArrayList<>(shared.findings());
    findings.addAll(outline.findings());
    findings.addAll(explained(() -> around(design, outline)));
    findings.addAll(Sequence.notes(cluster, outline));
    return planOf(outline, findings, found);
  }

  /**
   * Removes all that bears the cluster's mark, and the balancers and security groups that its
   * controllers made in its VPC. Of the file it needs only the name, the region and a shared VPC.
   */
  public CloudPlan planDelete() throws InterruptedException {
    explained(() -> aws.sts().getCallerIdentity());
    List<Found<?>> found = new Survey(account).read(Kinds.ALL);
    Optional<Finding> kops = explained(() -> neighbours.kops(found));
    if (kops.isPresent()) {
      return planOf(NOTHING, List.of(kops.get()), found);
    }
    Set<String> vpcs = new HashSet<>();
    for (Found<?> it : found) {
      if (account.mark().isOn(it.tags())) {
        vpcs.add(it.kind().equals(Vpcs.KIND) ? it.id() : it.output(Kinds.VPC));
      }
    }
    vpcs.remove("");
    List<Found<?>> ours =
        found.stream()
            .filter(
                it -> !it.kind().is(Trait.MADE_BY_CLUSTER) || vpcs.contains(it.output(Kinds.VPC)))
            .toList();
    return planOf(
        Planner.delete(account.mark(), ours, Kinds.STAGES),
        explained(neighbours::keptVolumes).stream().toList(),
        found);
  }

  private List<Finding> around(Design design, Outline outline) {
    Known known = new Known(outline.kept());
    List<Finding> findings = new ArrayList<>(neighbours.overrides(design.rulesOfOverrides(known)));
    List<Subnet> toMake =
        cluster.vpc().subnets().stream()
            .filter(
                it ->
                    !it.isShared()
                        && !outline
                            .kept()
                            .containsKey(Subnets.KIND.key(cluster.names().subnet(it))))
            .toList();
    String vpc = design.vpcId(known);
    if (!Known.isStandIn(vpc)) {
      findings.addAll(neighbours.overlaps(vpc, toMake));
    }
    return findings;
  }

  private CloudPlan planOf(Outline outline, List<Finding> findings, List<Found<?>> found) {
    return new CloudPlan(
        account,
        cluster,
        outline,
        findings,
        found.stream().anyMatch(it -> account.mark().isOn(it.tags())));
  }

  private <T> T explained(Supplier<T> calls) {
    return Errors.explained(cluster.name(), calls);
  }
}
