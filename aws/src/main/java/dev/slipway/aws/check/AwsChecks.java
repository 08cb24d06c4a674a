package dev.slipway.aws.check;

import dev.slipway.aws.addons.AddonStacks;
import dev.slipway.aws.boot.Boot;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.stream.Stream;

/** Judges a cluster on AWS with no network and no credentials. */
public final class AwsChecks {
  private AwsChecks() {}

  /** Every finding, each at its place in the file. A rule passes over what could not be read. */
  public static List<Finding> of(AwsCluster cluster) {
    Review review = new Review(cluster);
    new NameRules(review).check();
    new SubnetRules(review).check();
    new GroupRules(review).check();
    new AccessRules(review).check();
    new PolicyRules(review).check();
    List<Finding> found =
        Stream.concat(review.findings().stream(), Boot.check(cluster).stream()).toList();
    // Pods can be placed only on groups that make sense.
    return found.stream().anyMatch(finding -> finding.isError() && !finding.judgement())
        ? found
        : Stream.concat(found.stream(), AddonStacks.check(cluster).stream()).toList();
  }
}
