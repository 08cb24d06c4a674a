package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A node selector, of a pod or of a volume. A node must meet one of its terms. */
public record NodeTerms(List<Term> terms) {
  /** The key under which a node's name is matched. */
  public static final String NAME = "metadata.name";

  /** Requirements on a node's labels, and on its name. */
  public record Term(Selector labels, Selector fields) {
    List<Selector.Requirement> unmetBy(KubeObject node) {
      if (labels.isEmpty() && fields.isEmpty()) {
        // An empty term matches no node.
        return List.of(new Selector.Requirement(NAME, "In", List.of()));
      }
      return Stream.concat(
              fields.requirements().stream()
                  .filter(it -> !it.holdsFor(Json.object().put(NAME, node.name()))),
              labels.requirements().stream()
                  .filter(it -> !it.holdsFor(node.metadata().path("labels"))))
          .toList();
    }
  }

  public static NodeTerms ofVolume(KubeObject volume) {
    return of(volume.spec().at("/nodeAffinity/required"));
  }

  static NodeTerms of(JsonNode selector) {
    return new NodeTerms(
        Json.items(selector.path("nodeSelectorTerms"))
            .map(
                term ->
                    new Term(
                        Selector.of(term),
                        Selector.of(
                            Json.object()
                                .set(
                                    "matchExpressions",
                                    Json.array()
                                        .addAll(Json.items(term.path("matchFields")).toList())))))
            .toList());
  }

  static NodeTerms ofLabels(Stream<Selector> alternatives) {
    return new NodeTerms(
        alternatives
            .filter(it -> !it.isEmpty())
            .map(it -> new Term(it, new Selector(List.of())))
            .toList());
  }

  /** What the node lacks for the term that it comes nearest to; nothing if it matches. */
  public List<Selector.Requirement> unmetBy(KubeObject node) {
    if (terms.isEmpty()) {
      return List.of();
    }
    return terms.stream()
        .map(term -> term.unmetBy(node))
        .min(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  @Override
  public String toString() {
    return terms.stream()
        .map(term -> (term.labels() + " " + term.fields()).strip())
        .collect(Collectors.joining(" or "));
  }
}
