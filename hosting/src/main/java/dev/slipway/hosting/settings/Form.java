package dev.slipway.hosting.settings;

import java.util.Optional;
import okhttp3.HttpUrl;

/** The shapes of the values that describe a hub, on a command line or in a file. */
public enum Form {
  NAMESPACE("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "a name of small letters, digits and dashes"),
  IMAGE("(?!.*://)[\\w\\[][\\w.:/@\\[\\]-]*\\w", "a name such as registry.example.com/team"),
  VERSION("v?1\\.\\d{1,3}\\.\\d{1,3}", "a version such as 1.34.3"),
  SIZE("[1-9]\\d{0,4}[GT]i", "a size such as 20Gi"),
  FOLDER("(/\\w[\\w.-]*)++", "a whole path such as /srv/hub"),
  ROUTE("load-balancer|node-port|tunnel", "load-balancer, node-port or tunnel"),
  PROXY("environment|none", "environment or none");

  private final String pattern;
  private final String example;

  Form(String pattern, String example) {
    this.pattern = pattern;
    this.example = example;
  }

  public boolean fits(String value) {
    return value.matches(pattern);
  }

  /** Completes "it is not". */
  public String example() {
    return example;
  }

  /** A host with or without its port, as the URL that it means. */
  public static Optional<String> server(String value) {
    HttpUrl url = HttpUrl.parse(value.contains("://") ? value : "https://" + value);
    if (url == null
        || !url.isHttps()
        || !url.host().matches("[\\w.:-]+")
        || !url.equals(
            new HttpUrl.Builder().scheme("https").host(url.host()).port(url.port()).build())) {
      return Optional.empty();
    }
    String host = url.host().contains(":") ? "[" + url.host() + "]" : url.host();
    return Optional.of("https://" + host + ":" + url.port());
  }
}
