package dev.slipway.aws.site;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.ObjectVersion;

/** Where buckets are, and what they keep of deleted objects. */
final class Buckets {
  private Buckets() {}

  static String regionOf(Aws aws, StoreUrl.Bucket bucket) {
    try {
      return Objects.requireNonNullElse(
          aws.s3().headBucket(head -> head.bucket(bucket.name())).bucketRegion(), aws.region());
    } catch (SdkException e) {
      throw new Failure(
          Errors.isMissing(e) ? bucket.missing() : Errors.finding(bucket.toString(), e), e);
    }
  }

  /** A warning if it is known to keep old versions for ever. */
  static Optional<Finding> hoarding(Aws aws, StoreUrl.Bucket bucket) {
    try {
      if (aws.s3().getBucketVersioning(it -> it.bucket(bucket.name())).status()
              != BucketVersioningStatus.ENABLED
          || expiresOldVersions(aws, bucket)) {
        return Optional.empty();
      }
    } catch (SdkException _) {
      // A user of the store need not be allowed to read its settings.
      return Optional.empty();
    }
    return Optional.of(
        Finding.warning(
            "store-keeps-versions",
            bucket.toString(),
            "The bucket keeps old versions for ever, so etcd's snapshots, 96 a day, take room after they are deleted.",
            "Give it a lifecycle rule that expires noncurrent versions below "
                + bucket.prefix()
                + Layout.CLUSTERS
                + "."));
  }

  /** Deletes all but the current versions below a folder. Gives a warning if it may not. */
  static Optional<Finding> eraseHistory(Aws aws, StoreUrl store, String folder) {
    if (!(store instanceof StoreUrl.Bucket bucket)) {
      return Optional.empty();
    }
    try {
      List<ObjectVersion> old =
          aws
              .s3()
              .listObjectVersionsPaginator(
                  it -> it.bucket(bucket.name()).prefix(bucket.prefix() + folder))
              .versions()
              .stream()
              .filter(it -> !it.isLatest())
              .toList();
      old.forEach(
          version ->
              aws.s3()
                  .deleteObject(
                      it ->
                          it.bucket(bucket.name())
                              .key(version.key())
                              .versionId(version.versionId())));
      return Optional.empty();
    } catch (SdkException e) {
      return Optional.of(
          Finding.warning(
              "store-versions-left",
              store.locate(folder),
              "If the bucket keeps old versions, the cluster's CAs and snapshots are still among them: deleting those failed with %s."
                  .formatted(Errors.code(e)),
              "Delete them with credentials that have s3:ListBucketVersions and s3:DeleteObjectVersion."));
    }
  }

  private static boolean expiresOldVersions(Aws aws, StoreUrl.Bucket bucket) {
    try {
      return aws
          .s3()
          .getBucketLifecycleConfiguration(it -> it.bucket(bucket.name()))
          .rules()
          .stream()
          .anyMatch(rule -> rule.noncurrentVersionExpiration() != null);
    } catch (SdkException e) {
      if (Errors.code(e).equals("NoSuchLifecycleConfiguration")) {
        return false;
      }
      throw e;
    }
  }
}
