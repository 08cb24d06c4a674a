package dev.slipway.cli.kops;

import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The file that kubectl reads. Only the entries that bear a cluster's name are ever changed. */
final class UserKubeconfig {
  private static final String AUTHORITY = "/cluster/certificate-authority-data";

  private final Path file;
  private final ObjectNode config;

  private UserKubeconfig(Path file, ObjectNode config) {
    this.file = file;
    this.config = config;
  }

  /**
   * Fails for a file that is no kubeconfig, which must not be overwritten.
   *
   * @param option the value of {@code --kubeconfig}, or ""
   */
  static UserKubeconfig of(Session session, String option) {
    String listed = session.environment().getOrDefault("KUBECONFIG", "");
    Path file =
        Stream.concat(Stream.of(option), Stream.of(listed.split(File.pathSeparator, -1)))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .map(Path::of)
            .orElse(session.userHome().resolve(".kube/config"));
    if (Files.exists(file)) {
      var _ = Kubeconfig.read(file);
      if (Yaml.parse(Yaml.text(file)) instanceof ObjectNode config) {
        return new UserKubeconfig(file, config);
      }
    }
    return new UserKubeconfig(file, Json.object().put("apiVersion", "v1").put("kind", "Config"));
  }

  Path file() {
    return file;
  }

  /** Whether entries of this name are those of a cluster with another authority. */
  boolean hasAnother(String name, Endpoint endpoint) {
    return !has(name, endpoint)
        && Stream.of("cluster", "user", "context").anyMatch(kind -> find(kind, name).isPresent());
  }

  boolean hasCredential(String name) {
    return find("context", name)
        .flatMap(context -> find("user", Json.text(context.at("/context/user"))))
        .filter(user -> !user.path("user").isEmpty())
        .isPresent();
  }

  Path copyInto(Path folder) throws IOException {
    AtomicFiles.createFolders(folder);
    Path copy = Files.createTempFile(folder, "config-", ".yaml");
    AtomicFiles.write(copy, out -> Files.copy(file, out));
    return copy;
  }

  /**
   * Makes the cluster's context the current one. Its namespace and its proxy stay.
   *
   * @param user for the context; "" to keep the one that it has
   * @param withCredential whether the endpoint's replaces that of the user of the cluster's name
   */
  void add(String name, Endpoint endpoint, String user, boolean withCredential) throws IOException {
    JsonNode ours = rendered(name, endpoint);
    ObjectNode cluster = (ObjectNode) ours.at("/clusters/0");
    find("cluster", name)
        .map(old -> old.at("/cluster/proxy-url"))
        .filter(JsonNode::isString)
        .ifPresent(proxy -> cluster.withObjectProperty("cluster").set("proxy-url", proxy));
    put("cluster", cluster);
    ObjectNode context =
        (ObjectNode)
            find("context", name)
                .filter(old -> old.path("context").isObject())
                .orElse(ours.at("/contexts/0"));
    ObjectNode settings = context.withObjectProperty("context").put("cluster", name);
    if (!user.isEmpty()) {
      settings.put("user", user);
    }
    if (withCredential
        || (Json.text(settings.path("user")).equals(name) && find("user", name).isEmpty())) {
      put("user", ours.at("/users/0"));
    }
    put("context", context);
    config.put("current-context", name);
    write();
  }

  /** Whether it had this very cluster. Entries that another context uses stay. */
  boolean remove(String name, Endpoint endpoint) throws IOException {
    if (!has(name, endpoint)) {
      return false;
    }
    drop("context", name);
    Stream.of("cluster", "user")
        .filter(
            kind ->
                entries("context")
                    .noneMatch(
                        context -> Json.text(context.path("context").path(kind)).equals(name)))
        .forEach(kind -> drop(kind, name));
    if (Json.text(config.path("current-context")).equals(name)) {
      config.put("current-context", "");
    }
    write();
    return true;
  }

  private boolean has(String name, Endpoint endpoint) {
    JsonNode authority = rendered(name, endpoint).at("/clusters/0" + AUTHORITY);
    return find("cluster", name).filter(old -> old.at(AUTHORITY).equals(authority)).isPresent();
  }

  private static JsonNode rendered(String name, Endpoint endpoint) {
    return Yaml.parse(Kubeconfig.render(name, endpoint));
  }

  private Stream<JsonNode> entries(String kind) {
    return Json.items(config.path(kind + "s"));
  }

  private Optional<JsonNode> find(String kind, String name) {
    return entries(kind).filter(entry -> Json.text(entry.path("name")).equals(name)).findFirst();
  }

  private ArrayNode drop(String kind, String name) {
    List<JsonNode> others =
        entries(kind).filter(entry -> !Json.text(entry.path("name")).equals(name)).toList();
    return config.putArray(kind + "s").addAll(others);
  }

  private void put(String kind, JsonNode entry) {
    drop(kind, Json.text(entry.path("name"))).add(entry);
  }

  /** A link stays one. */
  private void write() throws IOException {
    AtomicFiles.writeText(Files.exists(file) ? file.toRealPath() : file, Yaml.write(config));
  }
}
