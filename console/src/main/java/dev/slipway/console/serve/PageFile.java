package dev.slipway.console.serve;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.ByteString;

/** One of the page's own files. They are the same for every fleet, so they need no token. */
record PageFile(String type, ByteString content) {
  private static final String FOLDER = "/dev/slipway/console/page";
  private static final Pattern NAME = Pattern.compile("(?:/[a-z][a-z-]*){1,2}\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  static Optional<PageFile> at(String path) throws IOException {
    Matcher name = NAME.matcher(path.equals("/") ? "/index.html" : path);
    if (!name.matches()) {
      return Optional.empty();
    }
    try (InputStream in = PageFile.class.getResourceAsStream(FOLDER + name.group())) {
      return in == null
          ? Optional.empty()
          : Optional.of(
              new PageFile(
                  TYPES.get(name.group(1)) + "; charset=utf-8", ByteString.of(in.readAllBytes())));
    }
  }
}
