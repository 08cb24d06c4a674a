package dev.slipway.hosts.kubekey;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Field;
import dev.slipway.hosts.addons.Addon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import tools.jackson.databind.node.ObjectNode;

/** Reads {@code addons}, with the local files that they name. It fetches nothing. */
final class AddonsReader {
  /** Helm allows a release 53 characters, and manifests take five for a suffix. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,46}[a-z0-9])?");

  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
  private static final Pattern URL = Pattern.compile("\\w+://.*");
  private static final Pattern MANIFEST = Pattern.compile(".*\\.(json|ya?ml)");

  private final LocalFiles files;
  private final Set<String> names = new HashSet<>();

  AddonsReader(LocalFiles files) {
    this.files = files;
  }

  List<Addon> read(List<Field> entries) {
    return entries.stream().map(this::addon).toList();
  }

  /** The lists of scripts that are to run once the cluster stands, ahead of every add-on. */
  static List<Field> scriptsBefore(List<Field> entries, Field system) {
    for (Field entry : entries) {
      Field before = entry.get("preInstall");
      if (!before.isOff() && !entry.equals(entries.getFirst())) {
        before.warning(
            "script-runs-early",
            "These scripts run before the first add-on, not just before this one.",
            "If they need an earlier add-on, make them a Job among this one's manifests.");
      }
      Unbuilt.lacks(
          entry.get("postInstall"),
          "addon-scripts",
          "scripts that run after an add-on",
          "Make them a Job among the next add-on's manifests, or run them after `apply`.");
    }
    if (!entries.isEmpty() && !system.get("postInstall").isOff()) {
      system
          .get("postInstall")
          .warning(
              "script-runs-early",
              "These scripts run before the add-ons, and in KubeKey after them.",
              "If they need an add-on, make them a Job among the last one's manifests.");
    }
    return entries.stream().map(entry -> entry.get("preInstall")).toList();
  }

  private Addon addon(Field entry) {
    Unbuilt.warn(entry.get("retries"), "KubeKey does not read it either");
    Unbuilt.warn(entry.get("delay"), "KubeKey does not read it either");
    Field namespace = entry.get("namespace");
    if (!NAMESPACE.matcher(namespace.text("default")).matches()) {
      namespace.error(
          "addon-name",
          "No namespace can have this name.",
          "Use lower-case letters, digits and hyphens.");
    }
    Field chart = entry.get("sources").get("chart");
    Field yaml = entry.get("sources").get("yaml");
    List<Field> paths = yaml.get("path").items();
    ObjectNode data = data(yaml.get("values"));
    if (!chart.get("name").isSet() && paths.isEmpty() && entry.node().isObject()) {
      entry.error(
          "addon-empty",
          "The add-on has nothing to install.",
          "Give it sources.chart.name or sources.yaml.path, or remove it.");
    }
    return new Addon(
        name(entry),
        namespace.text("default"),
        chart(entry.get("name").text().toLowerCase(Locale.ROOT).replace('_', '-'), chart),
        paths.stream().flatMap(path -> manifests(path, !data.isEmpty()).stream()).toList(),
        data,
        entry.position());
  }

  private String name(Field entry) {
    Field field = entry.get("name");
    String name = field.text().toLowerCase(Locale.ROOT).replaceAll("[._]", "-");
    if (!NAME.matcher(name).matches()) {
      (field.isSet() ? field : entry)
          .error(
              "addon-name",
              "An add-on needs a name of at most 48 letters, digits and hyphens.",
              "Give it such a name.");
    } else if (!names.add(name)) {
      field.error("addon-name", "An earlier add-on is also called " + name + ".", "Rename one.");
    }
    return name;
  }

  /** Scalars stay as they were typed, so that 1.30 does not turn into 1.3. */
  private static ObjectNode data(Field map) {
    ObjectNode data = Json.object();
    map.entries()
        .forEach(
            (key, value) -> {
              if (value.node().isObject()) {
                data.set(key, data(value));
              } else if (value.node().isArray() || value.node().isNull()) {
                data.set(key, value.node());
              } else {
                data.put(key, value.node().isBoolean() ? value.node().asString() : value.block());
              }
            });
    return data;
  }

  private Optional<Addon.Chart> chart(String release, Field chart) {
    List<Field> others =
        Stream.of("repo", "path", "version", "valuesFile", "values", "wait")
            .map(chart::get)
            .toList();
    if (!chart.get("name").isSet()) {
      others.forEach(field -> Unbuilt.warn(field, "the chart has no name"));
      return Optional.empty();
    }
    if (chart.get("wait").bool().equals(Optional.of(false))) {
      chart
          .get("wait")
          .warning(
              "field-ignored",
              "Slipway always waits until an add-on is healthy.",
              "Remove it, and list the add-on after those that it needs.");
    }
    Field file = chart.get("valuesFile");
    Optional<Addon.Input> values =
        isUrl(file)
            ? remote(file).map(Addon.Input.class::cast)
            : files.path(file).flatMap(path -> text(file, path));
    List<Addon.Setting> settings =
        chart.get("values").items().stream()
            .map(item -> new Addon.Setting(new Secret(item.block()), item.position()))
            .toList();
    return origin(chart).map(origin -> new Addon.Chart(release, origin, values, settings));
  }

  private Optional<Addon.Origin> origin(Field chart) {
    Field name = chart.get("name");
    Field repository = chart.get("repo");
    String version = chart.get("version").text();
    if (repository.isSet()) {
      Unbuilt.warn(chart.get("path"), "the chart comes from its repo");
      return url(repository, "https?|oci").map(url -> published(url, name.text(), version));
    }
    if (name.text().startsWith("oci://")) {
      Unbuilt.warn(chart.get("path"), "the chart comes from its registry");
      return url(name, "oci").map(url -> inRegistry(url, version));
    }
    Unbuilt.warn(chart.get("version"), "the chart does not come from a repo");
    return isUrl(name) ? remote(name).map(Addon.Origin.class::cast) : local(chart);
  }

  private static Addon.Origin inRegistry(String url, String version) {
    int slash = url.lastIndexOf('/');
    String[] nameAndTag = url.substring(slash + 1).split(":", 2);
    return published(
        url.substring(0, slash), nameAndTag[0], nameAndTag.length > 1 ? nameAndTag[1] : version);
  }

  private static Addon.Origin published(String repository, String name, String version) {
    return new Addon.Known(new ChartSource.Published(repository, name, version));
  }

  /** KubeKey joins the path and the name. */
  private Optional<Addon.Origin> local(Field chart) {
    Field name = chart.get("name");
    Field folder = chart.get("path");
    Field whole =
        folder.isSet() ? folder.withValue(Json.tree(folder.text() + "/" + name.text())) : name;
    Optional<Path> path = files.path(whole);
    if (path.isPresent()
        && !Files.isRegularFile(path.get())
        && !Files.isRegularFile(path.get().resolve("Chart.yaml"))) {
      whole.error(
          "file-unreadable",
          "There is no chart at " + path.get() + ".",
          "Give the chart's repo, or in path the folder that holds it, relative to the cluster file.");
      return Optional.empty();
    }
    return path.map(it -> new Addon.Known(new ChartSource.Local(it.toAbsolutePath())));
  }

  private List<Addon.Input> manifests(Field field, boolean templates) {
    if (isUrl(field)) {
      return remote(field).map(List::<Addon.Input>of).orElse(List.of());
    }
    List<Path> found = files.path(field).stream().toList();
    if (found.stream().anyMatch(Files::isDirectory)) {
      found =
          files.list(field).stream()
              .filter(file -> MANIFEST.matcher(file.toString()).matches())
              .filter(Files::isRegularFile)
              .toList();
      if (found.isEmpty()) {
        field.error(
            "addon-empty",
            "The folder holds no .yaml, .yml or .json file. Folders within it are not read.",
            "Name the files, or each folder that holds some.");
      }
    }
    return found.stream()
        .map(file -> templates ? template(file) : file)
        .flatMap(file -> text(field, file).stream())
        .toList();
  }

  /** KubeKey overwrites a template with its result, and keeps the original beside it. */
  private static Path template(Path file) {
    Path original = Path.of(file + ".tpl");
    return Files.exists(original) ? original : file;
  }

  private Optional<Addon.Input> text(Field field, Path file) {
    return files.yaml(field, file).map(text -> new Addon.Text(file.toString(), text));
  }

  private static boolean isUrl(Field field) {
    return URL.matcher(field.typed().strip()).matches();
  }

  private static Optional<Addon.Remote> remote(Field field) {
    return url(field, "https").map(url -> new Addon.Remote(url, field.position()));
  }

  /** A login would show in findings and on Helm's command line. */
  private static Optional<String> url(Field field, String schemes) {
    String url = field.text();
    if (url.matches("(" + schemes + ")://[\\w.:\\[\\]-]+(/\\S*)?")
        && HttpUrl.parse(url.replaceFirst("^oci", "https")) != null) {
      return Optional.of(url);
    }
    field.error(
        "addon-url",
        "%s must be a URL without a login that begins with %s://."
            .formatted(
                field.path(), schemes.replace("https?", "https|http").replace("|", ":// or ")),
        "Correct it, or download what it names and give the path.");
    return Optional.empty();
  }
}
