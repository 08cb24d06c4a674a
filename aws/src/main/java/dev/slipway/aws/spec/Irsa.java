package dev.slipway.aws.spec;

import java.util.List;

/**
 * Where the keys that sign service accounts' tokens are published.
 *
 * @param prefix of the keys in the bucket, with no slash at either end; may be ""
 * @param createsProvider whether IAM is told to trust them
 * @param audiences those that the provider accepts
 */
public record Irsa(String bucket, String prefix, boolean createsProvider, List<String> audiences) {
  /** The tokens' issuer, given the region that the bucket is in. */
  public String issuer(String bucketRegion) {
    String domain = bucketRegion.startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    // S3's certificate does not cover a bucket's name that has dots.
    String base =
        bucket.contains(".")
            ? "https://s3.%s.%s/%s".formatted(bucketRegion, domain, bucket)
            : "https://%s.s3.%s.%s".formatted(bucket, bucketRegion, domain);
    return prefix.isEmpty() ? base : base + "/" + prefix;
  }
}
