package dev.slipway.doctor.rules.nodes;

import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.LastWords;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises a program of Kubernetes that ends over its settings, which no restart changes. */
public final class Refusals {
  public static final String CODE = "settings-refused";

  private static final Pattern WORDS =
      Pattern.compile(
          "unknown flag|flag provided but not defined|invalid argument \"|invalid value|unrecognized feature gate|cannot set feature gate"
              + "|failed to (load|validate|parse) kubelet (config|flag)|invalid configuration|is unknown|should be between|must be (greater|less|one of|a )|unknown authorization mode|is not a valid"
              + "|failed to load TOML|Error during parsing",
          Pattern.CASE_INSENSITIVE);

  /** A program that goes on working logs such words too, about other people's objects. */
  private static final Pattern ASIDE =
      Pattern.compile("^[IW]\\d{4} |\"level\":\"(info|warn)\"|level=(info|warn)|Unhandled Error");

  private Refusals() {}

  /** The line that says so, among the last words of a run that has ended. */
  public static Optional<String> in(List<String> lastWords) {
    return lastWords.stream()
        .filter(WORDS.asPredicate())
        .filter(ASIDE.asPredicate().negate())
        .findFirst();
  }

  /** The same for a container, if it has crashed. */
  public static Optional<String> of(Cluster cluster, Container container) {
    return container.crash(cluster.now()).flatMap(_ -> in(LastWords.tail(cluster.log(container))));
  }

  /** The same cause, whether the API or the host has told of it. */
  public static Cause cause(String host, String program, String line, String place) {
    return Cause.of(
        CODE,
        Components.on(host, program),
        "%s on %s refuses its settings: %s".formatted(program, host, line),
        "Correct that in the cluster's file and apply it again, or else in %s on %s."
            .formatted(place, host));
  }

  public static String manifest(String program) {
    return "/etc/kubernetes/manifests/" + program + ".yaml";
  }
}
