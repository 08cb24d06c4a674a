package dev.slipway.aws.site;

import dev.slipway.aws.cloud.Cloud;
import dev.slipway.aws.cloud.CloudPlan;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The removal of a cluster. Its keys go last, so a run that stops can always be made again.
 *
 * @param keys what the store has of it
 */
record Teardown(Grounds grounds, CloudPlan cloud, List<String> keys) {
  private static final String STEP = "store/remove";

  /** Throws at an error. */
  static Teardown of(Grounds grounds) throws InterruptedException {
    grounds.audience().note(grounds.name() + ": reading its store and its account");
    grounds
        .charter()
        .ifPresent(it -> grounds.heed(it.misplaced(grounds.cluster(), grounds.account())));
    CloudPlan cloud = new Cloud(grounds.aws(), grounds.cluster()).planDelete();
    List<Finding> findings = new ArrayList<>(cloud.findings());
    if (cloud.exists() && grounds.pki().isEmpty()) {
      findings.add(
          Finding.warning(
              "store-not-the-clusters",
              grounds.name(),
              "AWS has resources of this cluster, and %s has none of its keys."
                  .formatted(grounds.store().url()),
              "Make sure that it is the cluster you mean, and delete it with its own store too."));
    }
    grounds.heed(findings);
    return new Teardown(grounds, cloud, keysIn(grounds));
  }

  List<Change> changes() {
    return Stream.concat(
            Survey.changesOf(cloud).stream(),
            keys.stream().limit(1).map(_ -> new Change(STEP, "store", description(), List.of())))
        .toList();
  }

  void run() throws InterruptedException {
    List<Step> steps = new ArrayList<>(cloud.steps());
    steps.add(
        Step.of(STEP, "store", description(), _ -> empty())
            .after(steps.stream().map(Step::id).toList()));
    grounds.run(steps);
  }

  private String description() {
    return "Delete %s, with the cluster's CAs and snapshots"
        .formatted(grounds.store().url().locate(grounds.layout().root()));
  }

  private void empty() throws InterruptedException {
    Irsa irsa = grounds.cluster().irsa();
    Optional<Pki> pki = grounds.pki();
    if (irsa != null && pki.isPresent()) {
      withdraw(irsa, pki.get());
    }
    // Listed anew, since the instances wrote until they ended.
    String last = Grounds.keysKey(grounds.layout());
    keysIn(grounds).stream().filter(key -> !key.equals(last)).forEach(grounds.store()::delete);
    grounds.store().delete(last);
    Buckets.eraseHistory(grounds.aws(), grounds.store().url(), grounds.layout().root())
        .ifPresent(grounds.audience()::report);
  }

  private void withdraw(Irsa irsa, Pki pki) {
    try {
      new Discovery(grounds.aws(), irsa, pki).withdraw();
    } catch (Failure failure) {
      if (!failure.findings().getFirst().code().equals("store-missing")) {
        throw failure;
      }
    }
  }

  private static List<String> keysIn(Grounds grounds) {
    return grounds.store().list(grounds.layout().root()).stream()
        .filter(key -> !key.equals(grounds.layout().lock()))
        .toList();
  }
}
