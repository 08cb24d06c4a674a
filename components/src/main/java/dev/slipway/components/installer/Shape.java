package dev.slipway.components.installer;

import dev.slipway.core.yaml.Field;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Text of a fixed form. */
enum Shape {
  HEAP("\\d{1,12}[kKmMgG]?", "a size as Java writes it, such as 512m"),
  WORD("[a-z0-9][a-z0-9._-]{0,99}", "a word in lower case, such as logstash"),
  NAME("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?", "the name of an object, such as local-disk"),
  LABEL("([A-Za-z0-9][\\w.-]{0,62})?", "the value of a label, such as worker"),
  PATH("/[\\w./-]+", "an absolute path, such as /var/data"),
  LOGFILE("/var/log/[\\w./-]+", "a file below /var/log, which is what the collector can see"),
  URL(
      "https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?",
      "a URL without a password, such as http://host:9090"),
  REGISTRY(
      "[\\w.-]+(:\\d{1,5})?(/[a-z0-9._/-]*)?",
      "a registry without a scheme, such as registry.example:5000"),
  HOST(
      "[\\w.-]{1,253}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*",
      "a host name or an address, without a scheme or a port"),
  ADDRESS(
      "localhost|(\\d{1,3}\\.){3}\\d{1,3}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*",
      "IP addresses, such as 10.0.0.1,10.0.0.2");

  private final Pattern pattern;
  private final String description;

  Shape(String pattern, String description) {
    this.pattern = Pattern.compile(pattern);
    this.description = description;
  }

  JsonNode read(Field field) {
    String text = field.text();
    boolean slashed = this == REGISTRY && text.endsWith("/");
    return Values.text(
        accepts(field, text) ? text.substring(0, text.length() - (slashed ? 1 : 0)) : "");
  }

  /** Reports text that does not fit, without quoting it: a URL may hold a password. */
  boolean accepts(Field field, String text) {
    boolean fits = text.isEmpty() || pattern.matcher(text).matches();
    if (!fits) {
      Values.reject(field, description);
    }
    return fits;
  }
}
