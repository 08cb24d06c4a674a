package dev.slipway.aws.store;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The address of a store, as {@code --state} and {@code KOPS_STATE_STORE} give it. */
public sealed interface StoreUrl {
  /** The URL of an object. */
  default String locate(String key) {
    return this + "/" + key;
  }

  /**
   * A place in S3.
   *
   * @param prefix "" or a path that ends in a slash
   */
  record Bucket(String name, String prefix) implements StoreUrl {
    /** That it does not exist. */
    public Finding missing() {
      return Finding.error(
          "store-missing",
          toString(),
          "There is no bucket " + name + ".",
          "Name another, or make it: `aws s3 mb s3://%s`.".formatted(name));
    }

    @Override
    public String toString() {
      return ("s3://" + name + "/" + prefix).replaceFirst("/$", "");
    }
  }

  /** A folder of this machine. It can hold specs, but no instance can boot from it. */
  record Folder(Path path) implements StoreUrl {
    @Override
    public String toString() {
      return "file://" + path;
    }
  }

  /**
   * Reads an address, or fails with {@code store-invalid}.
   *
   * @param source where it was given, such as {@code --state}
   */
  static StoreUrl parse(String text, String source) {
    Matcher bucket =
        Pattern.compile("s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/+[\\w.=+@-]+)*)/*")
            .matcher(text);
    if (bucket.matches() && !(text + "/").matches(".*/\\.\\.?/.*")) {
      return new Bucket(
          bucket.group(1), (bucket.group(2) + "/").replaceAll("/+", "/").substring(1));
    }
    if (text.matches("file://[^\\x00]+")) {
      return new Folder(Path.of(text.substring("file://".length())).toAbsolutePath().normalize());
    }
    throw new Failure(
        Finding.error(
            "store-invalid",
            source,
            text.startsWith("s3://")
                ? Prose.quote(text)
                    + " is not a bucket's name in lower case, followed by a path of letters, digits and . _ - = + @."
                : Prose.quote(text) + " is not a store that Slipway can use.",
            "Name one as s3://BUCKET or s3://BUCKET/PATH. A file://FOLDER can hold specs only."));
  }
}
