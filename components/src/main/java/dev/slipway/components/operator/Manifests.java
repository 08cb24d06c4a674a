package dev.slipway.components.operator;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Resources;
import dev.slipway.core.text.Secret;
import dev.slipway.core.text.Sha256;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator's own objects. Pure, but for reading the file of a private CA. */
final class Manifests {
  static final String OWNER = "operator";
  static final Key OPERATOR = new Key("slipway-system", "slipway-operator");

  /** In a namespace that every cluster has, so that nothing need be made for it. */
  static final Key TRIAL = new Key("kube-system", "slipway-image-trial");

  private static final Key AUTHORITIES = new Key(OPERATOR.namespace(), "slipway-authorities");
  private static final String MIRROR = "SLIPWAY_MIRROR";
  private static final List<String> SOURCES = List.of(MIRROR, "HTTPS_PROXY", "HTTP_PROXY");
  private static final Pattern ONLY_HERE =
      Pattern.compile("file:.*|(\\w+://)?(.*@)?(localhost|127\\.[\\d.]+|\\[::1])([:/].*)?");

  private Manifests() {}

  static ObjectNode crd() {
    return Yaml.parse(Resources.text(Manifests.class, "crd.yaml")).asObject();
  }

  static Stack stack(String image, Map<String, String> environment) {
    List<ObjectNode> objects = new ArrayList<>(plain(image));
    ObjectNode template = objects.getLast().withObject("/spec/template");
    ObjectNode secret = Resource.SECRETS.blank(OPERATOR);
    secret.set("stringData", Json.tree(variables(environment)));
    objects.addFirst(secret);
    String authorities = authorities(environment);
    if (!authorities.isEmpty()) {
      ObjectNode bundle = Resource.CONFIG_MAPS.blank(AUTHORITIES);
      bundle.putObject("data").put("ca.pem", authorities);
      objects.addFirst(bundle);
      mountAuthorities(template.withObjectProperty("spec"));
    }
    // A process reads both only as it starts.
    template
        .withObject("/metadata/annotations")
        .put("slipway.dev/environment", Sha256.of(secret + authorities).substring(0, 8));
    Unit unit = new Unit(OPERATOR, new ChartSource.Objects(objects), Json.object(), List.of());
    return new Stack(
        OWNER, List.of(new Component(OWNER, List.of(), List.of(unit), List.of(), null)));
  }

  /** A pod like the operator's, with no rights, that prints the version and ends. */
  static ObjectNode trial(String image) {
    ObjectNode spec = plain(image).getLast().withObject("/spec/template/spec");
    spec.put("restartPolicy", "Never")
        .put("automountServiceAccountToken", false)
        .remove("serviceAccountName");
    ObjectNode container = spec.at("/containers/0").asObject();
    container.retain("name", "image", "resources", "securityContext", "volumeMounts");
    container.putArray("args").add("--version");
    return Resource.PODS.blank(TRIAL).set("spec", spec);
  }

  /** The variables that could not mean in a pod what they mean here. */
  static List<Finding> check(Map<String, String> environment) {
    return SOURCES.stream()
        .filter(name -> ONLY_HERE.matcher(valueOf(name, environment)).matches())
        .map(
            name ->
                Finding.error(
                        "source-only-here",
                        name,
                        name
                            + " points into this machine, so the operator could not fetch charts with it.",
                        "Set it to an address that pods can reach.")
                    .asJudgement())
        .toList();
  }

  /** The addresses that have a login in them. */
  static List<Secret> logins(Map<String, String> environment) {
    return variables(environment).values().stream()
        .filter(value -> value.contains("@"))
        .map(Secret::new)
        .toList();
  }

  private static List<ObjectNode> plain(String image) {
    List<ObjectNode> objects =
        Yaml.parseAll(Resources.text(Manifests.class, "operator.yaml")).stream()
            .map(JsonNode::asObject)
            .toList();
    objects.getLast().at("/spec/template/spec/containers/0").asObject().put("image", image);
    return objects;
  }

  private static Map<String, String> variables(Map<String, String> environment) {
    Map<String, String> variables = new TreeMap<>();
    SOURCES.forEach(name -> variables.put(name, valueOf(name, environment)));
    variables.values().removeIf(value -> value.isEmpty() || ONLY_HERE.matcher(value).matches());
    String direct = valueOf("NO_PROXY", environment);
    variables.put("NO_PROXY", direct.isEmpty() ? ".svc" : direct + ",.svc");
    return variables;
  }

  private static String valueOf(String name, Map<String, String> environment) {
    String value = environment.getOrDefault(name, "").strip();
    return value.isEmpty() && !name.equals(MIRROR)
        ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip()
        : value;
  }

  /** The certificates alone, since such a file may hold a key too. */
  private static String authorities(Map<String, String> environment) {
    String file = environment.getOrDefault("SSL_CERT_FILE", "");
    return file.isEmpty()
        ? ""
        : Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
            .matcher(Yaml.text(Path.of(file)))
            .results()
            .map(found -> found.group() + "\n")
            .collect(Collectors.joining());
  }

  private static void mountAuthorities(ObjectNode pod) {
    pod.withArrayProperty("volumes")
        .addObject()
        .put("name", "authorities")
        .putObject("configMap")
        .put("name", AUTHORITIES.name());
    ObjectNode container = pod.at("/containers/0").asObject();
    container
        .withArrayProperty("volumeMounts")
        .addObject()
        .put("name", "authorities")
        .put("mountPath", "/etc/slipway");
    container
        .withArrayProperty("env")
        .addObject()
        .put("name", "SSL_CERT_FILE")
        .put("value", "/etc/slipway/ca.pem");
  }
}
