package dev.slipway.aws.check;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;

/**
 * A cluster, and what the rules have found in it. Paths are those below a document's {@code spec}.
 */
final class Review {
  private final AwsCluster cluster;
  private final List<Finding> findings = new ArrayList<>();

  Review(AwsCluster cluster) {
    this.cluster = cluster;
  }

  AwsCluster cluster() {
    return cluster;
  }

  void error(String path, String code, String message, String fix) {
    add(Finding.error(code, path, message, fix));
  }

  void error(InstanceGroup group, String path, String code, String message, String fix) {
    add(group, Finding.error(code, path, message, fix));
  }

  /** At the field of the Cluster that is its subject. */
  void add(Finding finding) {
    findings.add(cluster.origins().place(finding, finding.subject()));
  }

  void add(InstanceGroup group, Finding finding) {
    findings.add(group.origins().place(finding, finding.subject()));
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }
}
