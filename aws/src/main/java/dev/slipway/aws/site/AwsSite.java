package dev.slipway.aws.site;

import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One checked cluster, with its account and its store. Whatever ends a run is a {@link Failure}.
 * The methods that plan, and those that only read, write nothing and take no lock.
 */
public final class AwsSite implements AutoCloseable {
  private AwsSite() {}

  /** Calls nothing yet. */
  public static AwsSite open(
      AwsCluster cluster, StoreUrl store, Map<String, String> environment, Audience audience) {
    return new AwsSite();
  }

  /** Shows what {@link #apply} would change. */
  public void plan(Goal goal) throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  public void apply(Goal goal) throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /** Shows which instances {@link #roll} would replace, and why. */
  public void planRoll(RollOptions options) throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  public void roll(RollOptions options) throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /**
   * The doctor, and the cloud's view. The findings are returned, not reported. With patience, it
   * also finishes the first start of a cluster whose {@link Goal#UPDATE} did not wait for that.
   */
  public Validation validate(Validation.Options options) throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  public List<InstanceRow> instances() throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /** Shows what {@link #delete} would remove. */
  public void planDeletion() throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /** Removes the cloud's resources, and then the cluster's whole folder in the store. */
  public void delete() throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /**
   * The way to the cluster's API, for {@link Kubeconfig#render}. It needs only the store.
   *
   * @param admin how long an administrator's certificate lasts; zero for no credential
   */
  public static dev.slipway.kube.client.Endpoint endpoint(
      Store store, String cluster, Duration admin) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
