package dev.slipway.fleetfile;

import dev.slipway.core.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Puts wrong values in random places of a document. */
public final class Mangling {
  private static final JsonNode ODD =
      Yaml.parse(
          "[null, '', 0, -1, 99999999999, 1.5, true, [], [null], [[a]], {}, {a: {b: c}}, 'a b', \"\\0\", '${X}', '../..', /]");

  private Mangling() {}

  public static void mangle(JsonNode tree, Random random) {
    List<Consumer<JsonNode>> places = new ArrayList<>();
    collect(tree, places);
    for (int i = random.nextInt(3); i >= 0; i--) {
      places
          .get(random.nextInt(places.size()))
          .accept(ODD.get(random.nextInt(ODD.size())).deepCopy());
    }
  }

  private static void collect(JsonNode node, List<Consumer<JsonNode>> places) {
    node.propertyNames().forEach(key -> places.add(value -> node.asObject().set(key, value)));
    IntStream.range(0, node.isArray() ? node.size() : 0)
        .forEach(i -> places.add(value -> node.asArray().set(i, value)));
    node.forEach(child -> collect(child, places));
  }
}
