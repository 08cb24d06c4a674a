package dev.slipway.cli.aws;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.Map;
import java.util.Optional;

/**
 * The store that a command was told to use.
 *
 * @param option the value of {@code --state}, or ""
 */
public record StoreChoice(String option, Map<String, String> environment) {
  private static final String VARIABLE = "KOPS_STATE_STORE";

  /** By the option, or else the environment. */
  public Optional<StoreUrl> named() {
    if (!option.isEmpty()) {
      return Optional.of(StoreUrl.parse(option, "--state"));
    }
    return Optional.ofNullable(environment.get(VARIABLE))
        .filter(url -> !url.isBlank())
        .map(url -> StoreUrl.parse(url, VARIABLE));
  }

  /** Failing those, by the cluster's {@code configBase}. */
  public StoreUrl of(AwsCluster cluster) {
    return named()
        .or(
            () ->
                Optional.of(cluster.store())
                    .filter(url -> !url.isEmpty())
                    .map(url -> StoreUrl.parse(url, "configBase")))
        .orElseThrow(
            () ->
                new Failure(
                    cluster
                        .origins()
                        .place(
                            Finding.error(
                                "store-unset",
                                cluster.name(),
                                "No store is named for the cluster's keys and boot files.",
                                "Name a bucket as s3://BUCKET, with --state, in "
                                    + VARIABLE
                                    + " or in configBase."),
                            "configBase")));
  }
}
