package dev.slipway.components.operator;

import dev.slipway.components.catalogue.Builder;
import dev.slipway.components.engine.Choices;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the command line's options are to {@code apply}, the object's annotations are to the
 * operator.
 */
record Annotations(Choices choices, Builder builder, List<Finding> findings) {
  private static final String PREFIX = "slipway.dev/";
  private static final String TAKE_OVER = PREFIX + "take-over";
  private static final String ACCEPT = PREFIX + "accept";
  private static final String DELETE_VOLUMES = PREFIX + "delete-volumes";
  private static final String DELETE_CRDS = PREFIX + "delete-crds";
  private static final String BUILDER = PREFIX + "builder";

  /** Means nothing, so that a change of it alone ends every backoff. */
  private static final String RETRY = PREFIX + "retry";

  private static final List<String> KNOWN =
      List.of(TAKE_OVER, ACCEPT, DELETE_VOLUMES, DELETE_CRDS, BUILDER, RETRY);

  static Map<String, String> on(KubeObject object) {
    Map<String, String> ours = new TreeMap<>(Json.stringMap(object.metadata().path("annotations")));
    ours.keySet().removeIf(key -> !key.startsWith(PREFIX));
    return ours;
  }

  /** What {@code apply} stores. Its leave to delete or take over is for its own run alone. */
  static Map<String, String> lasting(Choices choices, Builder builder) {
    Map<String, String> annotations = new TreeMap<>();
    annotations.put(BUILDER, builder.name().toLowerCase(Locale.ROOT));
    if (!choices.accepted().isEmpty()) {
      annotations.put(ACCEPT, String.join(",", new TreeSet<>(choices.accepted())));
    }
    return annotations;
  }

  static Annotations read(KubeObject object) {
    List<Finding> findings = new ArrayList<>();
    on(object).keySet().stream()
        .filter(key -> !KNOWN.contains(key))
        .map(Annotations::unknown)
        .forEach(findings::add);
    Choices choices =
        new Choices(
            words(object, TAKE_OVER),
            isSecond(object, DELETE_VOLUMES, List.of("false", "true"), findings),
            isSecond(object, DELETE_CRDS, List.of("false", "true"), findings),
            false,
            words(object, ACCEPT));
    boolean ours = isSecond(object, BUILDER, List.of("other", "slipway"), findings);
    return new Annotations(choices, ours ? Builder.SLIPWAY : Builder.OTHER, findings);
  }

  /** The text, with the annotation to set wherever it names an option of {@code apply}. */
  static String forOptions(String fix) {
    return fix.replaceAll(
        "--(accept|take-over) ([a-z0-9]+(-[a-z0-9]+)*)", "the annotation " + PREFIX + "$1=$2");
  }

  private static Set<String> words(KubeObject object, String key) {
    return Stream.of(object.annotation(key).split("[,\\s]+"))
        .filter(word -> !word.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean isSecond(
      KubeObject object, String key, List<String> values, List<Finding> findings) {
    String value = object.annotation(key);
    if (!value.isEmpty() && !values.contains(value)) {
      findings.add(
          Finding.error(
              "bad-annotation",
              key,
              "The annotation %s is %s.".formatted(key, Prose.quote(value)),
              "Set it to " + String.join(" or ", values) + "."));
    }
    return value.equals(values.getLast());
  }

  private static Finding unknown(String key) {
    return Finding.warning(
        "unknown-annotation",
        key,
        "The annotation " + key + " means nothing to the operator.",
        Spelling.nearest(key, KNOWN)
            .map(nearest -> "Did you mean " + nearest + "?")
            .orElse("Remove it."));
  }
}
