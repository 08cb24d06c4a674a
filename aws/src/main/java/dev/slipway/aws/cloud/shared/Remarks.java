package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;

/** Collects findings from many threads, and places them in the file. */
final class Remarks {
  private final AwsCluster cluster;
  private final List<Finding> findings = new CopyOnWriteArrayList<>();

  Remarks(AwsCluster cluster) {
    this.cluster = cluster;
  }

  void add(Finding finding) {
    findings.add(finding);
  }

  void add(String path, Finding finding) {
    add(cluster.origins().place(finding, path));
  }

  void add(InstanceGroup group, String path, Finding finding) {
    add(group.origins().place(finding, path));
  }

  Finding missing(String what, String id) {
    return Finding.error(
        "aws-shared-missing",
        id,
        "The %s %s does not exist in %s, for these credentials."
            .formatted(what, id, cluster.region()),
        "Correct the file, or use the login of the account that has it.");
  }

  static Finding unfit(String id, String message, String fix) {
    return Finding.error("aws-shared-unfit", id, message, fix);
  }

  List<Finding> sorted() {
    return findings.stream()
        .distinct()
        .sorted(
            Comparator.comparing(Finding::subject)
                .thenComparing(Finding::message)
                .thenComparing(it -> String.valueOf(it.position())))
        .toList();
  }

  /**
   * The one thing that a call lists. An id of the wrong form names nothing, as an unknown one does.
   */
  static <T> Optional<T> one(Supplier<List<T>> call) {
    try {
      return Account.ifThere(call).flatMap(all -> all.stream().findFirst());
    } catch (SdkException e) {
      if (Errors.code(e).endsWith("Malformed")) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
