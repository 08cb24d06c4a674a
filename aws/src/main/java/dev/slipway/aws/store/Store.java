package dev.slipway.aws.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Objects under keys such as {@code a/b/c.json}. A reader sees a whole object or none. Whatever
 * goes wrong throws a {@link Failure}: an object that cannot be read is never taken for absent.
 */
public interface Store {
  /**
   * An object as it was read.
   *
   * @param version changes whenever the text does
   */
  record Stored(String text, String version) {
    @Override
    public String toString() {
      return "Stored[" + version + "]";
    }
  }

  StoreUrl url();

  Optional<Stored> get(String key);

  /** All keys that begin with this text, sorted. */
  List<String> list(String prefix);

  void put(String key, String text);

  /** Writes an object unless there is one, and gives its version if it did. */
  Optional<String> create(String key, String text);

  /** Writes an object if it still has that version, and gives its new one if it did. */
  Optional<String> replace(String key, String version, String text);

  /** It need not exist. */
  void delete(String key);

  /** Deletes an object if it still has that version. */
  void delete(String key, String version);

  /** The client is asked for only if the URL is S3's. */
  static Store at(StoreUrl url, Supplier<software.amazon.awssdk.services.s3.S3Client> s3) {
    return switch (url) {
      case StoreUrl.Bucket bucket -> new S3Store(bucket, s3.get());
      case StoreUrl.Folder folder -> new FileStore(folder);
    };
  }

  default Optional<String> text(String key) {
    return get(key).map(Stored::text);
  }

  /** Fails with {@code state-newer} or {@code state-damaged} for a document that it cannot read. */
  default <T> Optional<T> load(String key, dev.slipway.core.state.Format<T> format) {
    return text(key).map(text -> format.decode(text.getBytes(UTF_8), url().locate(key)));
  }
}
