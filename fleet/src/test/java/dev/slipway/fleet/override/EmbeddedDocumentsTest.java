package dev.slipway.fleet.override;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.policy.Overriders;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class EmbeddedDocumentsTest {
  private static String patch(String format, String text, String patches) {
    ObjectNode manifest = Fixtures.tree("metadata: {name: a}").put("text", text);
    Fixtures.override(
        manifest, "fieldOverrider: [{fieldPath: /text, %s: [%s]}]".formatted(format, patches));
    return Json.text(manifest.path("text"));
  }

  @Test
  void jsonKeepsItsOrderAndItsNumbers() {
    String json =
        "{\"z\":1.10,\"port\":%s,\"a\":[0.12345678901234567890123,12345678901234567890,null,\"\",{}]}";
    assertThat(patch("json", json.formatted(1), "{subPath: /port, operator: replace, value: 2}"))
        .isEqualTo(json.formatted(2));
  }

  @Test
  void yamlKeepsItsOrderAndTheSpellingOfEveryScalar() {
    String yaml =
        """
        zone: no
        quoted: 'no'
        on: 0644
        port: %s
        1: 1.10
        '2': 2026-01-01
        home: ${HOME}
        none: ~
        tagged: !Ref 'name'
        script: |
          echo a
          echo b
        list:
        - 1_000
        - "é"
        - {}
        """;
    assertThat(
            patch("yaml", yaml.formatted(1), "{subPath: /port, operator: replace, value: '3306'}"))
        .isEqualTo(yaml.formatted("\"3306\""));
  }

  @Test
  void emptyValuesAndForcedStringsKeepTheirMeaning() {
    assertThat(
            Yaml.parse(
                patch(
                    "yaml",
                    "a:\nb: !!str yes\nc: [{d: }]\ne: 1",
                    "{subPath: /e, operator: remove}")))
        .isEqualTo(Yaml.parse("{a: null, b: 'yes', c: [{d: null}]}"));
  }

  @Test
  void aPatchBehindAnAliasChangesOnlyThatPlace() {
    String yaml = "base: &b {host: a, port: 1}\ncopy: *b\nprod: {<<: *b, port: 2}";
    assertThat(
            Yaml.parse(
                patch(
                    "yaml",
                    yaml,
                    "{subPath: /prod/host, operator: replace, value: c}, {subPath: /copy/port, operator: remove}")))
        .isEqualTo(
            Yaml.parse("{base: {host: a, port: 1}, copy: {host: a}, prod: {host: c, port: 2}}"));
  }

  @Test
  void anyValueCanBeAddedToAnEmptyYamlDocument() {
    String value = "{a: [1, 2.5, true, null, 'on', ''], 'y': {}}";
    assertThat(
            Yaml.parse(patch("yaml", "", "{subPath: /new, operator: add, value: " + value + "}")))
        .isEqualTo(Yaml.parse("new: " + value));
  }

  @Property(seed = "1", tries = 300)
  void anAddedStringReadsBackAsItself(
      @ForAll
          @Chars({'n', 'o', 'y', '0', '1', 'e', '.', ':', ' ', '#', '\n', '-', '~', '"'})
          @StringLength(max = 4)
          String text) {
    YamlDocument document = new YamlDocument("a: b");
    JsonPatch.apply(document.tree(), Overriders.Operator.ADD, "/a", Json.tree(text));
    assertThat(Yaml.parse(document.write()).path("a")).isEqualTo(Json.tree(text));
  }

  @Test
  void refusesYamlThatCannotBeWrittenBack() {
    String doubling =
        IntStream.range(1, 30)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]".formatted(i, i, i - 1, i - 1))
            .collect(Collectors.joining("\n", "a0: &a0 x\n", ""));
    Map.of(
            "a: 1\n---\nb: 2",
            "several YAML documents",
            "[a]: b",
            "not a scalar",
            "a: &a [*a]",
            "too deep",
            "[".repeat(300) + "]".repeat(300),
            "too deep",
            doubling,
            "too large")
        .forEach(
            (yaml, cause) ->
                assertThatThrownBy(() -> patch("yaml", yaml, "{subPath: /a, operator: add}"))
                    .isInstanceOf(OverrideException.class)
                    .hasMessageContaining(cause));
  }
}
