package dev.slipway.fleet.override;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.Overriders;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Changes the images, commands and arguments of a workload's containers. */
final class Containers {
  private Containers() {}

  static void overrideImages(ObjectNode manifest, Overriders.Image change) {
    Overriders.ImagePredicate predicate = change.predicate();
    List<String> paths =
        predicate != null
            ? List.of(predicate.path())
            : pathsIn(manifest).stream()
                .map(container -> container + "/image")
                .filter(image -> !Json.text(manifest.at(image)).isEmpty())
                .toList();
    for (String path : paths) {
      JsonPatch.rewriteString(
          manifest, path, image -> ImageName.parse(image).with(change).toString());
    }
  }

  static void overrideCommand(ObjectNode manifest, Overriders.Words change) {
    overrideWords(manifest, "command", change);
  }

  static void overrideArgs(ObjectNode manifest, Overriders.Words change) {
    overrideWords(manifest, "args", change);
  }

  private static void overrideWords(ObjectNode manifest, String field, Overriders.Words change) {
    for (String path : pathsIn(manifest)) {
      if (manifest.at(path) instanceof ObjectNode container
          && Json.text(container.path("name")).equals(change.containerName())) {
        List<String> words = new ArrayList<>(Json.strings(container.path(field)));
        switch (change.operator()) {
          case ADD -> words.addAll(change.value());
          case REMOVE -> words.removeAll(change.value());
          case REPLACE -> throw new OverrideException("the operator must be add or remove");
        }
        if (words.isEmpty()) {
          container.remove(field);
        } else {
          container.set(field, Json.tree(words));
        }
      }
    }
  }

  /** Where the containers are; nowhere, in a kind that runs no pods. */
  private static List<String> pathsIn(ObjectNode manifest) {
    return Kinds.of(new KubeObject(manifest).kind()).podSpecPath().stream()
        .flatMap(spec -> Stream.of(spec + "/initContainers", spec + "/containers"))
        .flatMap(list -> IntStream.range(0, manifest.at(list).size()).mapToObj(i -> list + "/" + i))
        .toList();
  }
}
