package dev.slipway.core.download;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.HttpUrl;

/** Where files are read from. A path is {@code HOST/PATH} of the maker's URL. */
interface Source {
  /** Content to read and close, and its length in bytes or -1. */
  record Body(InputStream stream, long length) {}

  /** Where the path is here, for a user's eyes and so without any login. */
  String locate(String path);

  /** Throws {@link SourceUnavailable} if the source refuses. */
  Body open(String path) throws IOException;

  /** The mirror at a URL, or the makers themselves for "". */
  static Source of(String mirror, Map<String, String> environment) {
    if (mirror.isEmpty()) {
      return new WebSource(path -> HttpUrl.get("https://" + path), environment);
    }
    if (mirror.startsWith("file:///") || mirror.startsWith("file://localhost/")) {
      return new FolderSource(folderOf(mirror.replaceFirst("file://(localhost)?", "")));
    }
    HttpUrl root = HttpUrl.parse(mirror);
    if (root == null || root.query() != null || root.fragment() != null) {
      throw new Failure(
          Finding.error(
              "mirror-invalid",
              "SLIPWAY_MIRROR",
              "SLIPWAY_MIRROR is not the http, https or file URL of a folder.",
              "Write it as https://HOST/PATH or file:///PATH."));
    }
    return new WebSource(path -> root.newBuilder().addPathSegments(path).build(), environment);
  }

  /** People write {@code file://$PWD}, so what is not a well-formed URL is taken as it stands. */
  private static Path folderOf(String path) {
    try {
      return Path.of(URI.create("file://" + path));
    } catch (IllegalArgumentException _) {
      return Path.of(path);
    }
  }
}
