package dev.slipway.cli.kops;

import dev.slipway.aws.site.AwsSite;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.stream.Stream;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The options for what goes into the user's kubeconfig, and the writing of it. */
final class Login {
  static final int ADMIN_HOURS = 18;

  /** For {@code --admin[=SPAN]}, which must not take the next word: that is the cluster's name. */
  static final class OnlyAttached implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The parser's own type.
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        words.push(ADMIN_HOURS + "h");
      }
      return false;
    }
  }

  @Option(
      names = "--admin",
      arity = "0..1",
      paramLabel = "SPAN",
      preprocessor = OnlyAttached.class,
      description =
          "Add an administrator's certificate, good for " + ADMIN_HOURS + "h or that long.")
  Duration admin = Duration.ZERO;

  @Option(names = "--user", paramLabel = "NAME", description = "Use this user of the kubeconfig.")
  String user = "";

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "The file to change; else the first of KUBECONFIG, or ~/.kube/config.")
  String kubeconfig = "";

  /** Adds the cluster to the kubeconfig as its current context, and keeps all else in it. */
  void export(Session session, String cluster) throws IOException {
    if (!admin.isZero() && !user.isEmpty()) {
      throw new Failure(
          Finding.error(
              "login-unclear",
              "--user",
              "--admin and --user each choose the credential.",
              "Give one of the two."));
    }
    Path file = file(session);
    Endpoint endpoint = AwsSite.endpoint(session.shelf().store(), cluster, admin);
    ObjectNode config =
        merged(read(file), Yaml.parse(Kubeconfig.render(cluster, endpoint)), cluster);
    AtomicFiles.writeText(Files.exists(file) ? file.toRealPath() : file, Yaml.write(config));
    session.report().tell("The context %s is the current one of %s.".formatted(cluster, file));
    if (user.isEmpty()
        && find(config, "user", cluster).filter(entry -> !entry.path("user").isEmpty()).isEmpty()) {
      session.report().tell("For a credential, run: kops export kubeconfig --admin " + cluster);
    }
  }

  private ObjectNode merged(ObjectNode config, JsonNode ours, String name) {
    put(config, "cluster", ours.at("/clusters/0"));
    if (!admin.isZero()) {
      put(config, "user", ours.at("/users/0"));
    }
    ObjectNode context =
        (ObjectNode)
            find(config, "context", name)
                .filter(old -> old.path("context").isObject())
                .orElse(ours.at("/contexts/0"))
                .deepCopy();
    ObjectNode settings = context.withObjectProperty("context").put("cluster", name);
    if (!admin.isZero() || !user.isEmpty()) {
      settings.put("user", user.isEmpty() ? name : user);
    } else if (Json.text(settings.path("user")).equals(name)
        && find(config, "user", name).isEmpty()) {
      put(config, "user", ours.at("/users/0"));
    }
    put(config, "context", context);
    return config.put("current-context", name);
  }

  private static Optional<JsonNode> find(ObjectNode config, String kind, String name) {
    return Json.items(config.path(kind + "s"))
        .filter(entry -> Json.text(entry.path("name")).equals(name))
        .findFirst();
  }

  private static void put(ObjectNode config, String kind, JsonNode entry) {
    List<JsonNode> others =
        Json.items(config.path(kind + "s"))
            .filter(old -> !old.path("name").equals(entry.path("name")))
            .toList();
    config.putArray(kind + "s").addAll(others).add(entry);
  }

  private static ObjectNode read(Path file) {
    if (Files.exists(file)) {
      // It throws for what is no kubeconfig, which must not be overwritten.
      var _ = Kubeconfig.read(file);
      if (Yaml.parse(Yaml.text(file)) instanceof ObjectNode config) {
        return config;
      }
    }
    return Json.object().put("apiVersion", "v1").put("kind", "Config");
  }

  private Path file(Session session) {
    String listed = session.environment().getOrDefault("KUBECONFIG", "");
    return Stream.concat(
            Stream.of(kubeconfig), Stream.of(listed.split(java.io.File.pathSeparator, -1)))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .map(Path::of)
        .orElse(session.userHome().resolve(".kube/config"));
  }
}
