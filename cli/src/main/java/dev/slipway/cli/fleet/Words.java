package dev.slipway.cli.fleet;

import dev.slipway.core.text.Prose;
import okhttp3.HttpUrl;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The shapes of the values that describe a hub. Any other is wrong usage. */
final class Words {
  private Words() {}

  abstract static class Shape implements ITypeConverter<String> {
    private final String pattern;
    private final String example;

    Shape(String pattern, String example) {
      this.pattern = pattern;
      this.example = example;
    }

    @Override
    public String convert(String value) {
      if (!value.matches(pattern)) {
        throw new TypeConversionException(Prose.quote(value) + " is not " + example);
      }
      return value;
    }
  }

  static final class Namespace extends Shape {
    Namespace() {
      super("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "a name of small letters, digits and dashes");
    }
  }

  static final class Image extends Shape {
    Image() {
      super("(?!.*://)[\\w\\[][\\w.:/@\\[\\]-]*\\w", "a name such as registry.example.com/team");
    }
  }

  static final class Version extends Shape {
    Version() {
      super("v?1\\.\\d{1,3}\\.\\d{1,3}", "a version such as 1.34.3");
    }
  }

  static final class Size extends Shape {
    Size() {
      super("[1-9]\\d{0,4}[GT]i", "a size such as 20Gi");
    }
  }

  static final class Folder extends Shape {
    Folder() {
      super("(/\\w[\\w.-]*)+", "a whole path such as /srv/hub");
    }
  }

  static final class Route extends Shape {
    Route() {
      super("load-balancer|node-port|tunnel", "load-balancer, node-port or tunnel");
    }
  }

  static final class Proxy extends Shape {
    Proxy() {
      super("environment|none", "environment or none");
    }
  }

  /** A host with or without its port, as the URL that it means. */
  static final class Server implements ITypeConverter<String> {
    @Override
    public String convert(String value) {
      HttpUrl url = HttpUrl.parse(value.contains("://") ? value : "https://" + value);
      if (url == null
          || !url.isHttps()
          || !url.host().matches("[\\w.:-]+")
          || !url.equals(
              new HttpUrl.Builder().scheme("https").host(url.host()).port(url.port()).build())) {
        // Not quoted, since it may have a login in it.
        throw new TypeConversionException("it is not an address such as hub.example.com:5443");
      }
      return "https://"
          + (url.host().contains(":") ? "[" + url.host() + "]" : url.host())
          + ":"
          + url.port();
    }
  }
}
