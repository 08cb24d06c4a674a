package dev.slipway.fleet.override;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.Overriders.Operator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class JsonPatchTest {
  private static final JsonNode MARK = Json.tree("mark");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ADD | /a | a: mark
          ADD | /a/0 | a: [mark, 1, 2]
          ADD | /a/2 | a: [1, 2, mark]
          ADD | /a/- | a: [1, 2, mark]
          ADD | /a/-2 | a: [1, mark, 2]
          ADD | /~01~1 | {a: [1, 2], ~1/: mark}
          REPLACE | /a/-1 | a: [1, mark]
          REMOVE | /a/-2 | a: [2]
          REMOVE | /a | {}
          """)
  void patches(Operator operator, String path, String expected) {
    JsonNode document = Fixtures.tree("a: [1, 2]");
    JsonPatch.apply(document, operator, path, MARK);
    assertThat(document).isEqualTo(Fixtures.tree(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "ADD, /a/3",
    "ADD, /a/-4",
    "ADD, /a/x",
    "ADD, /a/99999999999",
    "ADD, /b/c",
    "ADD, ''",
    "REPLACE, /b",
    "REPLACE, /a/2",
    "REPLACE, /a/-",
    "REMOVE, /b",
    "REMOVE, /a/-3"
  })
  void refusesAPathThatLeadsNowhere(Operator operator, String path) {
    JsonNode document = Fixtures.tree("a: [1, 2]");
    assertThatThrownBy(() -> JsonPatch.apply(document, operator, path, MARK))
        .isInstanceOf(OverrideException.class);
    assertThat(document).isEqualTo(Fixtures.tree("a: [1, 2]"));
  }

  @Provide
  Arbitrary<JsonNode> documents() {
    Arbitrary<String> keys = Arbitraries.strings().withChars("a0~/-").ofMaxLength(3);
    Arbitrary<Object> values =
        Arbitraries.recursive(
            () -> Arbitraries.<Object>of(1, "a", true),
            inner ->
                Arbitraries.oneOf(
                    List.of(inner.list().ofMaxSize(3), Arbitraries.maps(keys, inner).ofMaxSize(3))),
            0,
            3);
    return values.map(value -> Json.object().set("root", Json.tree(value)));
  }

  private static Stream<String> pathsIn(JsonNode root, String path) {
    JsonNode node = root.at(path);
    Stream<String> steps =
        node.isArray()
            ? IntStream.range(0, node.size()).mapToObj(Integer::toString)
            : node.propertyNames().stream().map(key -> key.replace("~", "~0").replace("/", "~1"));
    return steps
        .map(step -> path + "/" + step)
        .flatMap(child -> Stream.concat(Stream.of(child), pathsIn(root, child)));
  }

  /** Jackson's own pointers are the judge of where a path leads. */
  @Property(seed = "1", tries = 300)
  void everyChangeLandsAtItsPathAndCanBeUndone(@ForAll("documents") JsonNode original) {
    for (String path : pathsIn(original, "").toList()) {
      JsonNode document = original.deepCopy();
      JsonPatch.apply(document, Operator.REPLACE, path, MARK);
      assertThat(document.at(path)).isEqualTo(MARK);
      JsonPatch.apply(document, Operator.REMOVE, path, null);
      assertThat(document.toString()).doesNotContain("mark");
      JsonPatch.apply(document, Operator.ADD, path, original.at(path));
      assertThat(document).isEqualTo(original);
    }
  }
}
