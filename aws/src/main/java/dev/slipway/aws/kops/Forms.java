package dev.slipway.aws.kops;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Origins;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Spans;
import dev.slipway.core.yaml.Field;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads values that have a fixed form. One of another form is reported, and reads as unset. */
final class Forms {

  private Forms() {}

  static String matching(Field field, String pattern, String what, String example) {
    String text = field.text();
    if (text.isEmpty() || text.matches(pattern)) {
      return text;
    }
    field.error(
        "value-invalid", field.path() + " is not " + what + ".", "Write it like " + example + ".");
    return "";
  }

  static Field required(Field field, String example) {
    if (!field.isSet()) {
      field.error("field-missing", field.path() + " is not set.", "Set it, as in " + example + ".");
    }
    return field;
  }

  /** Of two fields for one setting, the first if it is set. It is an error if they disagree. */
  static Field either(Field first, Field second) {
    if (first.isSet() && second.isSet() && !first.text().equals(second.text())) {
      second.error(
          "fields-disagree",
          "%s and %s are one setting, and they differ.".formatted(first.path(), second.path()),
          "Keep one of the two.");
    }
    return first.isSet() || !second.isSet() ? first : second;
  }

  /** The id of a resource, such as {@code sg-0123}. */
  static String id(Field field, String prefix) {
    return matching(
        field,
        prefix + "-[\\w-]{1,64}",
        "an id that begins with " + prefix + "-",
        prefix + "-0123456789abcdef0");
  }

  static List<String> ids(Field list, String prefix) {
    return each(list, item -> id(item, prefix));
  }

  static String arn(Field field, String service, String kind) {
    return matching(
        field,
        "arn:[a-z-]+:" + service + ":[\\w-]*:\\w*:" + kind + "/\\S+",
        "an ARN of the kind " + kind,
        "arn:aws:%s:%s:123456789012:%s/NAME"
            .formatted(service, service.equals("iam") ? "" : "REGION", kind));
  }

  /** The items that could be read, each once. */
  static List<String> each(Field list, Function<Field, String> reader) {
    return list.items().stream().map(reader).filter(text -> !text.isEmpty()).distinct().toList();
  }

  static String range(Field field) {
    String text = field.text();
    Cidr range = Cidr.parse(text).orElse(null);
    if (range == null) {
      if (!text.isEmpty()) {
        field.error(
            "range-invalid",
            field.path() + " is not a range in CIDR form.",
            "Write it like 172.20.0.0/16, or like 192.0.2.7/32 for one address.");
      }
      return "";
    }
    if (!Cidr.ofAddress(text.substring(0, text.indexOf('/')))
        .orElseThrow()
        .first()
        .equals(range.first())) {
      field.error(
          "range-invalid",
          text + " has bits set beyond its prefix.",
          "Did you mean " + range + "?");
    }
    return range.toString();
  }

  static String ipv4Range(Field field) {
    String range = range(field);
    if (range.contains(":")) {
      Unbuilt.refuse(field, "IPv6 ranges on AWS", "Use an IPv4 range.");
      return "";
    }
    return range;
  }

  /** A span of time as Go writes it, such as {@code 1h30m}. */
  static Optional<Duration> duration(Field field) {
    String text = field.text();
    Optional<Duration> span = Spans.parse(text);
    if (span.isEmpty() && !text.isEmpty()) {
      field.error(
          "value-invalid",
          field.path() + " is not a span of time.",
          "Write it like 90s or 1h30m; the largest unit is h.");
    }
    return span;
  }

  /** A map of the user's own keys, sorted. */
  static Map<String, String> texts(Field map) {
    Map<String, String> texts = new TreeMap<>();
    map.entries().forEach((key, value) -> texts.put(key, value.block()));
    return texts;
  }

  /** Where everything that has been read is written. */
  static Origins origins(Field spec, Field name) {
    Map<String, Position> positions = new HashMap<>();
    collect(spec, positions);
    positions.put("", spec.position());
    positions.put("metadata.name", name.position());
    return new Origins(Map.copyOf(positions));
  }

  private static void collect(Field field, Map<String, Position> positions) {
    if (field.isSet()) {
      positions.put(field.path(), field.position());
      field.asked().values().forEach(child -> collect(child, positions));
      field.itemsRead().forEach(item -> collect(item, positions));
    }
  }
}
