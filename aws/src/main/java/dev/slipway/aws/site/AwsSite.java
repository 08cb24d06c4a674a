package dev.slipway.aws.site;

import dev.slipway.aws.boot.BootFile;
import dev.slipway.aws.client.Aws;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.roll.Wholeness;
import dev.slipway.aws.roll.Wholeness.Depth;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Network;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One checked cluster, with its account and its store. Whatever ends a run is a {@link Failure}.
 * The methods that plan, and those that only read, write nothing and take no lock.
 */
public final class AwsSite implements AutoCloseable {
  private static final RollOptions WITHOUT_API =
      new RollOptions(false, true, Set.of(), Set.of(), Set.of(), Duration.ZERO, Duration.ZERO, 1);

  private final Grounds grounds;
  private final Store named;
  private final Lookout lookout;
  private boolean withAddons = true;

  AwsSite(
      AwsCluster cluster,
      StoreUrl store,
      Map<String, String> environment,
      Audience audience,
      Function<Endpoint, KubeClient> dialler) {
    Aws aws = Aws.in(cluster.region(), environment);
    named = Store.at(store, aws::s3);
    grounds =
        new Grounds(
            cluster,
            aws,
            Store.at(storeOf(cluster, store), aws::s3),
            environment,
            audience,
            dialler);
    lookout = new Lookout(grounds);
  }

  /** Calls nothing yet. */
  public static AwsSite open(
      AwsCluster cluster, StoreUrl store, Map<String, String> environment, Audience audience) {
    return new AwsSite(
        cluster,
        store,
        environment,
        audience,
        endpoint -> new KubeClient(endpoint, Network.of(environment)));
  }

  /** Where the cluster's keys are: in place of a folder, the bucket of its {@code configBase}. */
  public static StoreUrl storeOf(AwsCluster cluster, StoreUrl named) {
    return named instanceof StoreUrl.Folder && cluster.store().startsWith("s3://")
        ? StoreUrl.parse(cluster.store(), "configBase")
        : named;
  }

  /**
   * The way to the cluster's API, for {@code Kubeconfig.render}. It needs only the store of {@link
   * #storeOf}.
   *
   * @param admin how long an administrator's certificate lasts; zero for no credential
   */
  public static Endpoint endpoint(Store store, String cluster, Duration admin) {
    return Entrance.forUser(store, cluster, admin);
  }

  /** From now on it neither installs nor removes add-ons. */
  public AwsSite withoutAddons() {
    withAddons = false;
    return this;
  }

  public String name() {
    return grounds.name();
  }

  public StoreUrl store() {
    return grounds.store().url();
  }

  /** Shows what {@link #apply} would change. */
  public void plan(Goal goal) throws InterruptedException {
    try (Run run = run(goal)) {
      grounds.audience().show(name(), run.plan(goal));
    }
  }

  /** With nothing to change in the store or the cloud, it writes nothing there, not even a lock. */
  public void apply(Goal goal) throws InterruptedException {
    if (store() instanceof StoreUrl.Folder
        || (grounds.charter().isPresent()
            && grounds.store().get(grounds.layout().lock()).isEmpty())) {
      try (Run run = run(goal)) {
        if (run.isQuiet(goal)) {
          run.apply(goal);
          return;
        }
      }
    }
    grounds.locked(
        "slipway apply",
        () -> {
          try (Run run = run(goal)) {
            run.apply(goal);
          }
        });
  }

  /** Shows which instances {@link #roll} would replace, and why. */
  public void planRoll(RollOptions options) throws InterruptedException {
    try (Run run = new Run(grounds, lookout, options, withAddons)) {
      grounds.audience().show(name(), run.planRoll());
    }
  }

  public void roll(RollOptions options) throws InterruptedException {
    grounds.locked(
        "slipway kops rolling-update",
        () -> {
          try (Run run = new Run(grounds, lookout, options, withAddons)) {
            run.roll();
          }
        });
  }

  /**
   * The doctor, and the cloud's view. The findings are returned, not reported. With patience, it
   * also finishes the first start of a cluster whose {@link Goal#UPDATE} did not wait for that.
   */
  public Validation validate(Validation.Options options) throws InterruptedException {
    requireBuilt();
    Validator validator = new Validator(grounds, lookout);
    if (options.patience().isPositive()) {
      long start = System.nanoTime();
      if (!lookout.look(true).answers()) {
        validator.await(
            Wholeness.of(grounds.cluster(), Depth.JOINED, GroupRole.CONTROL_PLANE),
            "the control planes",
            options.patience(),
            1);
      }
      Census census = lookout.look(true);
      if (census.answers()) {
        finishFirstStart();
        Duration left = options.patience().minusNanos(System.nanoTime() - start);
        validator.await(
            validator.wanted(census, options.unreadyWorkers()),
            "the cluster to be whole",
            left,
            options.count());
      }
    }
    return validator.look(options.unreadyWorkers());
  }

  /** The Kubernetes versions that its instances were booted with. It does not dial the cluster. */
  public Set<Version> releases() throws InterruptedException {
    return lookout
        .look(false)
        .members()
        .flatMap(member -> lookout.bootFileOf(member).flatMap(BootFile::kubernetesIn).stream())
        .collect(Collectors.toSet());
  }

  public List<InstanceRow> instances() throws InterruptedException {
    return Validator.rows(lookout.look(true));
  }

  /** Reports what the cloud and the nodes' reports show, and gathers the doctor's evidence. */
  public Evidence examine(Set<String> namespaces) throws InterruptedException {
    requireBuilt();
    Census census = lookout.look(true);
    Wholeness.of(grounds.cluster(), Depth.READY, GroupRole.values()).gaps(census).stream()
        .map(Diagnoser.Cause::finding)
        // The doctor says more of these.
        .filter(finding -> !finding.code().matches("node-not-ready|control-plane-incomplete"))
        .forEach(grounds.audience()::report);
    return census.answers()
        ? new Collector(lookout.api()).collect(namespaces, List.of())
        : Evidence.at(Instant.now());
  }

  /** Shows what {@link #delete} would remove. */
  public void planDeletion() throws InterruptedException {
    grounds.audience().show(name(), Teardown.of(grounds).changes());
  }

  /** Removes the cloud's resources, and then the cluster's whole folder in the store. */
  public void delete() throws InterruptedException {
    grounds.locked(
        "slipway delete",
        () -> {
          Teardown teardown = Teardown.of(grounds);
          List<Change> changes = teardown.changes();
          grounds.audience().agree(name(), changes);
          if (!changes.isEmpty()) {
            teardown.run();
            grounds.audience().line(name() + " is deleted.");
          }
        });
    named.delete(grounds.layout().manifests());
  }

  /**
   * Only from a spec that has been applied, so that nothing is installed which nobody agreed to.
   */
  private void finishFirstStart() throws InterruptedException {
    try (Run run = run(Goal.UPDATE)) {
      if (run.survey().isApplied() && !run.isSetUp()) {
        run.setUp();
      }
    }
  }

  private void requireBuilt() {
    if (grounds.pki().isEmpty()) {
      throw new Failure(Entrance.unknown(grounds.store(), name()));
    }
  }

  private Run run(Goal goal) throws InterruptedException {
    return new Run(
        grounds, lookout, goal == Goal.RESOURCES ? WITHOUT_API : RollOptions.USUAL, withAddons);
  }

  @Override
  public void close() {
    lookout.close();
    grounds.aws().close();
  }
}
