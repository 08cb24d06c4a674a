package dev.slipway.aws.site;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Failure;
import java.util.Objects;
import software.amazon.awssdk.core.exception.SdkException;

/** Where buckets are. */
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
}
