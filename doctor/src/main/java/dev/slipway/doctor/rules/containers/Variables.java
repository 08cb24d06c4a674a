package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Environment variables that a program misses, or gets with a value that nobody meant. */
final class Variables {
  private static final Pattern DEMAND =
      Pattern.compile(
          "(?i)not (set|defined|specified|provided|configured)|unset|required|missing|undefined|empty"
              + "|must (be (set|specified|provided|defined)|set|specify)|need to|unbound|KeyError");
  private static final Pattern ENVIRONMENT =
      Pattern.compile("(?i)\\benv|variable|parameter|KeyError");
  private static final Pattern NAME = Pattern.compile("(?<![\\w/])[A-Z][A-Z0-9_]{2,}+(?![\\w/])");
  private static final Pattern NO_NAME =
      Pattern.compile("ERROR|FATAL|PANIC|CRITICAL|INFO|DEBUG|UTC|ENV|URL|API|[EIF]\\d{4}|ERR?_.*");
  private static final Pattern UNPARSABLE =
      Pattern.compile(
          "(?i)invalid|pars(e|ing)|NumberFormat|ValueError|not an? |bad |must be|convert");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$[({]?([A-Za-z_]\\w*+)[)}]?");

  private final Suspect suspect;
  private final Cluster cluster;

  /** In the order of the spec's {@code env}. */
  private final Map<String, JsonNode> declared = new LinkedHashMap<>();

  /** What {@code envFrom} brings, and from where. */
  private final Map<String, Ref> imported = new TreeMap<>();

  private boolean complete = true;

  private Variables(Suspect suspect) {
    this.suspect = suspect;
    cluster = suspect.cluster();
    Json.items(suspect.spec().path("env"))
        .forEach(it -> declared.put(Json.text(it.path("name")), it));
    for (JsonNode entry : suspect.spec().path("envFrom")) {
      Reference.Source.ofEnvFrom(entry, suspect.pod().namespace())
          .ifPresent(source -> include(source.target(), Json.text(entry.path("prefix"))));
    }
  }

  private void include(Ref source, String prefix) {
    Optional<List<String>> keys = Reference.keys(cluster, source);
    keys.orElse(List.of()).forEach(key -> imported.put(prefix + key, source));
    complete &= keys.isPresent() || cluster.lacks(source);
  }

  static Optional<Cause> examine(Suspect suspect) {
    if (suspect.log().isEmpty() && suspect.crash().isEmpty()) {
      return Optional.empty();
    }
    Variables variables = new Variables(suspect);
    return variables.unexpanded().or(variables::serviceLink).or(variables::demanded);
  }

  /** The log shows the placeholder itself, where a value should be. */
  private Optional<Cause> unexpanded() {
    Map<String, String> texts = new LinkedHashMap<>();
    declared.forEach((name, it) -> texts.put(name, Json.text(it.path("value"))));
    if (suspect.commandLine().stream().noneMatch(word -> word.matches("-[a-z]*c"))) {
      texts.put("", String.join(" ", suspect.commandLine()));
    }
    return texts.entrySet().stream()
        .flatMap(
            text ->
                PLACEHOLDER
                    .matcher(text.getValue())
                    .results()
                    .flatMap(use -> unexpanded(text.getKey(), use).stream()))
        .findFirst();
  }

  private Optional<Cause> unexpanded(String holder, MatchResult use) {
    String name = use.group(1);
    List<String> order = List.copyOf(declared.keySet());
    boolean proper = use.group().startsWith("$(");
    boolean late = proper && !holder.isEmpty() && order.indexOf(name) > order.indexOf(holder);
    boolean seen = suspect.log().stream().anyMatch(line -> line.text().contains(use.group()));
    if (imported.containsKey(name)
        ? proper || !seen
        : !seen && !(late && suspect.crash().isPresent())) {
      return Optional.empty();
    }
    String why = "no variable " + name + " is defined";
    String fix = "Define " + name + " before its use";
    if (late) {
      why = name + " is defined later in env, and the order matters";
      fix = "Move " + name + " above " + holder;
    } else if (!proper && isSet(name)) {
      why = "there is no shell, and Kubernetes expands only the form $(" + name + ")";
      fix = "Write $(" + name + ")";
    } else if (!proper || isSet(name)) {
      // Part of a password, perhaps, which must not be shown.
      return Optional.empty();
    }
    Cause cause =
        suspect.cause(
            "variable-not-expanded",
            "gets the literal text %s in %s. It is not expanded, because %s."
                .formatted(
                    use.group(),
                    holder.isEmpty() ? "its args" : "environment variable " + holder,
                    why),
            suspect.edit(fix));
    return Optional.of(seen ? cause : cause.lastResort().passing());
  }

  private boolean isSet(String name) {
    return declared.containsKey(name) || imported.containsKey(name);
  }

  private Optional<Cause> serviceLink() {
    if (suspect.pod().spec().path("enableServiceLinks").toString().equals("false")) {
      return Optional.empty();
    }
    for (String line : suspect.saying(UNPARSABLE).toList()) {
      for (KubeObject service : cluster.in(Kinds.SERVICE, suspect.pod().namespace())) {
        String name = service.name().toUpperCase(Locale.ROOT).replace('-', '_') + "_PORT";
        String value = "tcp://" + Json.text(service.spec().path("clusterIP")) + ":";
        if (!isSet(name) && (line.contains(value) || names(line).anyMatch(name::equals))) {
          return Optional.of(
              suspect.logged(
                  "service-link-collides",
                  line,
                  "reads environment variable %s, which Kubernetes injects as %s%s because of %s (a service link)."
                      .formatted(
                          name,
                          value,
                          Json.number(service.spec().at("/ports/0/port")),
                          Ref.of(service)),
                  suspect.edit("Set enableServiceLinks: false in the pod's spec, or set " + name)));
        }
      }
    }
    return Optional.empty();
  }

  private static Stream<String> names(String line) {
    return NAME.matcher(line)
        .results()
        .map(MatchResult::group)
        .filter(name -> !NO_NAME.matcher(name).matches());
  }

  private Optional<Cause> demanded() {
    return suspect
        .saying(DEMAND)
        .flatMap(
            line ->
                names(line)
                    .filter(
                        name ->
                            name.contains("_") || isSet(name) || ENVIRONMENT.matcher(line).find())
                    .flatMap(name -> demanded(line, name).stream()))
        .findFirst();
  }

  private Optional<Cause> demanded(String line, String name) {
    if (isSet(name)) {
      return emptiness(name)
          .map(
              why ->
                  suspect.logged(
                      "variable-empty",
                      line,
                      "needs environment variable %s, which is empty: %s.".formatted(name, why),
                      suspect.edit("Give " + name + " a value")));
    }
    if (!complete || name.startsWith("KUBERNETES_")) {
      return Optional.empty();
    }
    List<String> set =
        Stream.concat(declared.keySet().stream(), imported.keySet().stream()).toList();
    Optional<String> near =
        Namesakes.nearestKey(name, set)
            .or(
                () ->
                    set.stream()
                        .filter(it -> it.endsWith(name) || name.endsWith("_" + it))
                        .findFirst());
    Cause cause =
        suspect.logged(
            "variable-missing",
            line,
            "needs environment variable %s, which its spec does not set%s."
                .formatted(name, near.map(this::instead).orElseGet(() -> whereabouts(name))),
            suspect.edit(
                "Add "
                    + name
                    + " to env"
                    + near.map(it -> ", or rename " + it + " to it").orElse("")));
    return Optional.of(near.isPresent() ? cause : cause.lastResort());
  }

  private String instead(String name) {
    return "; it sets " + name + (imported.containsKey(name) ? " from " + imported.get(name) : "");
  }

  private String whereabouts(String name) {
    List<Ref> absent =
        Json.items(suspect.spec().path("envFrom"))
            .flatMap(it -> Reference.Source.ofEnvFrom(it, suspect.pod().namespace()).stream())
            .map(Reference.Source::target)
            .filter(cluster::lacks)
            .toList();
    String holders =
        Stream.of(Kinds.CONFIG_MAP, Kinds.SECRET)
            .flatMap(kind -> cluster.in(kind, suspect.pod().namespace()).stream())
            .filter(object -> object.json().path("data").has(name))
            .findFirst()
            .map(object -> "; " + Ref.of(object) + " has that key, but is not used for it")
            .orElse("");
    return absent.isEmpty()
        ? holders
        : "; its optional envFrom " + Prose.list(absent) + " does not exist" + holders;
  }

  private Optional<String> emptiness(String name) {
    JsonNode variable = declared.get(name);
    if (variable == null) {
      return Optional.ofNullable(imported.get(name)).flatMap(source -> blank(source, name));
    }
    if (!variable.has("valueFrom")) {
      return Optional.of("env gives it no value")
          .filter(_ -> Json.text(variable.path("value")).isEmpty());
    }
    return Reference.ofVariable(variable, suspect.pod().namespace())
        .flatMap(
            it ->
                it.isBroken(cluster)
                    ? Optional.of(
                        "it comes from the optional key %s of %s, which does not exist (keys: %s)"
                            .formatted(
                                it.key(),
                                it.target(),
                                Prose.list(Reference.keys(cluster, it.target()).orElse(List.of()))))
                    : blank(it.target(), it.key()));
  }

  /** A Secret's values are not in the evidence. */
  private Optional<String> blank(Ref source, String key) {
    return cluster
        .get(source)
        .filter(_ -> source.is(Kinds.CONFIG_MAP))
        .filter(map -> map.json().path("data").path(key).toString().equals("\"\""))
        .map(_ -> "key %s of %s has no value".formatted(key, source));
  }
}
