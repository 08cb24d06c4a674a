package dev.slipway.cli.aws;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.kube.config.Kubeconfig;
import java.time.Duration;
import java.util.Optional;

/** The kubeconfig of a cluster on AWS, from its store alone. */
public final class StoredKubeconfig {
  private static final Duration LIFETIME = Duration.ofDays(365);

  private StoredKubeconfig() {}

  /** Empty if neither the choice nor a bookmark names a store. */
  public static Optional<String> of(String cluster, StoreChoice choice, Bookmarks bookmarks) {
    Optional<StoreUrl> bucket = choice.named().filter(StoreUrl.Bucket.class::isInstance);
    Optional<StoreUrl> url =
        choice.option().isEmpty()
            ? bookmarks.find(cluster).or(() -> bucket)
            : bucket.or(() -> bookmarks.find(cluster)).or(choice::named);
    try (Aws aws = Aws.of(choice.environment())) {
      return url.map(
          it ->
              Kubeconfig.render(
                  cluster, AwsSite.endpoint(Store.at(it, aws::s3), cluster, LIFETIME)));
    }
  }
}
