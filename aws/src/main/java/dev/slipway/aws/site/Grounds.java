package dev.slipway.aws.site;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreLock;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.core.state.Format;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What every part of a run works with.
 *
 * @param store where the keys and boot files are
 * @param dialler makes a client for the cluster's API
 */
record Grounds(
    AwsCluster cluster,
    Aws aws,
    Store store,
    Map<String, String> environment,
    Audience audience,
    Function<Endpoint, KubeClient> dialler) {
  static final Format<Pki> KEYS = Format.of("aws-pki", Pki.class);

  static String keysKey(Layout layout) {
    return layout.pki() + "authorities.json";
  }

  String name() {
    return cluster.name();
  }

  Layout layout() {
    return cluster.layout();
  }

  Optional<Pki> pki() {
    return store.load(keysKey(layout()), KEYS);
  }

  Optional<Charter> charter() {
    return store.load(Charter.key(layout()), Charter.FORMAT);
  }

  String account() {
    return Errors.explained(name(), () -> aws.sts().getCallerIdentity().account());
  }

  /** Reports the findings, and throws if an error is left that the user has not accepted. */
  void heed(List<Finding> findings) {
    List<Finding> left =
        findings.stream().map(it -> it.unless(audience.accepted())).distinct().toList();
    left.forEach(audience::report);
    if (left.stream().anyMatch(Finding::isError)) {
      throw new Failure(left);
    }
  }

  void run(List<Step> steps) throws InterruptedException {
    if (!steps.isEmpty()) {
      dev.slipway.core.plan.Report report = Plan.of(steps).run(audience.progress(), Diagnoser.NONE);
      report.findings().forEach(audience::report);
      report.throwIfFailed();
    }
  }

  void locked(String purpose, StoreLock.Work work) throws InterruptedException {
    StoreLock.holding(store, layout().lock(), purpose, audience::note, work);
  }

  @Override
  public String toString() {
    return name();
  }
}
