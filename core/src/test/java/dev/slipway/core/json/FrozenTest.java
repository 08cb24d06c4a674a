package dev.slipway.core.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.Condition;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class FrozenTest {
  private static final String[] LEAVES = {
    "1", "1.0", "4294967297", "\"1\"", "\"\"", "true", "null"
  };

  private static ObjectNode frozen(String json) {
    return Frozen.of((ObjectNode) Json.parse(json));
  }

  /** Few keys and values, so that parts recur, and in other orders. */
  private static JsonNode tree(Random random, int depth) {
    int shape = depth == 0 ? 0 : random.nextInt(4);
    if (shape == 0) {
      return Json.parse(LEAVES[random.nextInt(LEAVES.length)]);
    }
    int size = random.nextInt(20) == 0 ? 60 : 3;
    ArrayNode array = Json.array();
    ObjectNode object = Json.object();
    for (int i = random.nextInt(size); i > 0; i--) {
      array.add(tree(random, depth - 1));
      object.set("k" + random.nextInt(size), array.get(array.size() - 1));
    }
    return shape == 1 ? array : object;
  }

  @Property(seed = "10", tries = 500)
  void aFrozenTreeReadsAndPrintsAsItDid(@ForAll long seed) {
    ObjectNode tree = Json.object().set("root", tree(new Random(seed), 4));
    ObjectNode frozen = Frozen.of(tree);

    assertThat(frozen.equals(tree) && tree.equals(frozen)).isTrue();
    assertThat(frozen.hashCode()).isEqualTo(tree.hashCode());
    assertThat(frozen).hasToString(tree.toString());
    assertThat(Json.canonical(frozen)).isEqualTo(Json.canonical(tree));
    assertThat(frozen.deepCopy()).hasToString(tree.toString());
  }

  @Test
  void equalPartsAreHeldOnce() {
    // A part is shared only while no other has taken its slot, so some of many must be.
    assertThat(
            IntStream.range(0, 100)
                .mapToObj("{\"spec\": {\"ports\": [{\"port\": %d}]}}"::formatted)
                .map(json -> List.of(frozen(json).path("spec"), frozen(json).path("spec"))))
        .areAtLeast(50, new Condition<>(FrozenTest::areOne, "one and the same"));
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean areOne(List<JsonNode> pair) {
    return pair.getFirst() == pair.getLast();
  }

  @Test
  void onlyACopyCanBeChanged() {
    ObjectNode tree = frozen("{\"spec\": {\"ports\": [80]}}");

    assertThatThrownBy(() -> tree.withObject("/spec").put("a", 1))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> tree.remove("spec")).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> tree.withArray("/spec/ports").add(1))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(tree.deepCopy().withArray("/spec/ports").add(81)).hasToString("[80,81]");
  }

  @Test
  void theDeepestThatKubernetesStoresIsKept() {
    ObjectNode tree = Json.object();
    ObjectNode inner = tree;
    for (int i = 0; i < 10_000; i++) {
      inner = inner.putObject("a");
    }
    assertThat(Frozen.of(tree).at("/a".repeat(100)).isObject()).isTrue();
  }
}
