package dev.slipway.cli.aws;

import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.state.Format;
import dev.slipway.core.state.StateStore;
import java.util.Optional;

/**
 * Which store each cluster on AWS was last applied with from this machine. It only spares the user
 * {@code --state}: nothing is lost with it.
 */
public record Bookmarks(StateStore home) {
  private static final Format<Bookmark> FORMAT = Format.of("aws-bookmark", Bookmark.class);

  record Bookmark(String store) {}

  public Optional<StoreUrl> find(String cluster) {
    return cluster.matches("\\w[\\w.-]*")
        ? home.load(key(cluster), FORMAT)
            .map(it -> StoreUrl.parse(it.store(), home.locate(key(cluster))))
        : Optional.empty();
  }

  public void save(String cluster, StoreUrl store) {
    home.save(key(cluster), FORMAT, new Bookmark(store.toString()));
  }

  public void forget(String cluster) {
    home.delete(key(cluster));
  }

  private static String key(String cluster) {
    return "aws/" + cluster + ".json";
  }
}
