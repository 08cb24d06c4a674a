package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Flags and configuration that a program rejects, traced to where they are written. */
final class Settings {
  private static final Pattern UNKNOWN_FLAG =
      Pattern.compile(
          "(?i)(?:(?:unknown|unrecognized|unrecognised|invalid|illegal|unexpected|no such)"
              + " (?:shorthand |long )?(?:flag|option|argument)s?|flag provided but not defined)"
              + "[ :'\"`-]++(\\w[\\w.-]*+)");
  private static final Pattern REJECTS =
      Pattern.compile(
          "(?i)pars(e|ing)|syntax|unmarshal|malformed|invalid|unexpected|unsupported|yaml:"
              + "|unknown (directive|field|key|option|setting|property)|must be|not (a )?valid");
  private static final Pattern OF_CONFIGURATION = Pattern.compile("(?i)config|yaml|toml|line \\d");

  private Settings() {}

  static Optional<Cause> examine(Suspect suspect) {
    if (suspect.crash().isEmpty()) {
      return Optional.empty();
    }
    return suspect.lastLines().stream()
        .flatMap(line -> flag(suspect, line).stream())
        .findFirst()
        .or(
            () ->
                suspect
                    .saying(REJECTS)
                    .flatMap(line -> file(suspect, line).or(() -> variable(suspect, line)).stream())
                    .findFirst());
  }

  private static Optional<Cause> flag(Suspect suspect, String line) {
    return UNKNOWN_FLAG
        .matcher(line)
        .results()
        .flatMap(
            found ->
                suspect.commandLine().stream()
                    .flatMap(word -> Arrays.stream(word.split("[\\s=]")))
                    .filter(
                        word ->
                            word.equals("-" + found.group(1))
                                || word.equals("--" + found.group(1))))
        .findFirst()
        .map(
            flag ->
                suspect.logged(
                    "flag-unknown",
                    line,
                    "is given the flag %s in its command or args, which the program in image %s does not know."
                        .formatted(flag, suspect.container().image()),
                    suspect.edit("Remove or correct " + flag + ", or use a version that has it")));
  }

  private static Optional<Cause> file(Suspect suspect, String line) {
    List<Mount> mounts =
        Mount.of(suspect).stream().filter(it -> it.isKnown(suspect.cluster())).toList();
    for (Mount mount : mounts) {
      for (String file : mount.files(suspect.cluster())) {
        String name = file.substring(file.lastIndexOf('/') + 1);
        if (line.contains(file) || (name.contains(".") && line.contains(name))) {
          return Optional.of(rejected(suspect, line, mount, file));
        }
      }
    }
    List<Mount> maps = mounts.stream().filter(it -> it.volume().has("configMap")).toList();
    return maps.size() == 1 && OF_CONFIGURATION.matcher(line).find()
        ? Optional.of(
            rejected(
                    suspect,
                    line,
                    maps.getFirst(),
                    Prose.list(maps.getFirst().files(suspect.cluster())))
                .lastResort())
        : Optional.empty();
  }

  private static Cause rejected(Suspect suspect, String line, Mount mount, String file) {
    return suspect.logged(
        "configuration-invalid",
        line,
        "rejects its configuration file %s as invalid, which comes from %s.".formatted(file, mount),
        "Correct the file: `kubectl edit "
            + mount.sources().getFirst().target().arguments()
            + "`.");
  }

  private static Optional<Cause> variable(Suspect suspect, String line) {
    Set<String> words = new HashSet<>(Arrays.asList(line.split("\\W+")));
    String namespace = suspect.pod().namespace();
    Map<String, Ref> origins = new TreeMap<>();
    Json.items(suspect.spec().path("envFrom"))
        .flatMap(entry -> Reference.Source.ofEnvFrom(entry, namespace).stream())
        .map(Reference.Source::target)
        .forEach(
            source ->
                Reference.keys(suspect.cluster(), source)
                    .orElse(List.of())
                    .forEach(key -> origins.put(key, source)));
    for (JsonNode variable : suspect.spec().path("env")) {
      origins.put(
          Json.text(variable.path("name")),
          Reference.ofVariable(variable, namespace).map(Reference::target).orElse(suspect.owner()));
    }
    return origins.entrySet().stream()
        .filter(origin -> words.contains(origin.getKey()))
        .findFirst()
        .map(
            origin ->
                suspect
                    .logged(
                        "variable-invalid",
                        line,
                        "rejects the value of environment variable %s, which is set in %s."
                            .formatted(origin.getKey(), origin.getValue()),
                        Suspect.edit(origin.getValue(), "Correct " + origin.getKey()))
                    .lastResort());
  }
}
