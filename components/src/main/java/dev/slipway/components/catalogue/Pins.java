package dev.slipway.components.catalogue;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.yaml.Field;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads where a release's chart comes from, for each range of Kubernetes versions. */
final class Pins {
  private static final Pattern URL = Pattern.compile("(https?|oci)://\\S+");

  private Pins() {}

  static List<Entry.Pin> read(Field chart, @Nullable Path folder) {
    if (chart.get("repository").isSet()) {
      String repository = url(chart.get("repository"));
      String name = required(chart.get("name"));
      return pinned(chart, version -> new ChartSource.Published(repository, name, version));
    }
    if (chart.get("archive").isSet()) {
      String archive = url(chart.get("archive"));
      String path = required(chart.get("path"));
      return pinned(
          chart, version -> new ChartSource.InSource(archive.replace("VERSION", version), path));
    }
    if (!chart.get("path").isSet()) {
      chart.error(
          "missing-key", "The chart has no source.", "Give it a repository, an archive or a path.");
      return List.of();
    }
    return local(chart.get("path"), folder);
  }

  private static List<Entry.Pin> pinned(Field chart, Function<String, ChartSource> source) {
    Field single = chart.get("version");
    Map<String, Field> ranges = chart.get("versions").entries();
    if (single.isSet() != ranges.isEmpty()) {
      chart.error(
          "chart-not-pinned",
          "The chart needs either version or versions.",
          "Give it one of the two.");
    }
    if (single.isSet()) {
      return List.of(new Entry.Pin(Minors.ANY, single.text(), source.apply(single.text())));
    }
    List<Entry.Pin> pins = new ArrayList<>();
    ranges.forEach(
        (range, field) -> {
          Minors minors = Minors.parse(range, field);
          if (pins.stream().anyMatch(pin -> pin.kubernetes().overlaps(minors))) {
            field.error(
                "ranges-overlap",
                "An earlier range covers a part of " + minors + ".",
                "Name each version of Kubernetes once.");
          }
          String version = required(field);
          pins.add(new Entry.Pin(minors, version, source.apply(version)));
        });
    return pins;
  }

  private static List<Entry.Pin> local(Field field, @Nullable Path folder) {
    try {
      Path path = Path.of(field.text());
      if (folder != null || path.isAbsolute()) {
        Path whole = folder == null ? path : folder.resolve(path).normalize();
        return List.of(new Entry.Pin(Minors.ANY, "", new ChartSource.Local(whole)));
      }
      field.error(
          "chart-not-reachable",
          "The entry was not read from a file, so there is no folder that this path could be in.",
          "Publish the chart in a repository, and name that.");
    } catch (InvalidPathException e) {
      field.error("bad-value", "This is not a path.", "Name the chart's folder or archive.");
    }
    return List.of();
  }

  private static String url(Field field) {
    if (!URL.matcher(field.text()).matches()) {
      field.error(
          "bad-value", field.path() + " is not a URL.", "Begin it with https:// or oci://.");
    }
    return field.text();
  }

  private static String required(Field field) {
    return EntryReader.required(field).text();
  }
}
