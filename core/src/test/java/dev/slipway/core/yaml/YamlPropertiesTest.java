package dev.slipway.core.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import tools.jackson.databind.node.ObjectNode;

class YamlPropertiesTest {
  @Provide
  Arbitrary<String> texts() {
    Arbitrary<String> syntax =
        Arbitraries.of(
            "\n",
            "\n",
            " ",
            "  ",
            "\t",
            "\r",
            ": ",
            ":",
            "- ",
            "-",
            "#",
            "'",
            "\"",
            "\\",
            "[",
            "]",
            "{",
            "}",
            ",",
            "&a",
            "*a",
            "!",
            "!!binary ",
            "|",
            ">",
            "? ",
            "%",
            "---",
            "...",
            "<<",
            "0",
            "1",
            ".",
            "e",
            "_",
            "x",
            "no",
            "~",
            "\u0085",
            "\u2028",
            "\u2029",
            "\uFEFF",
            "\u00a0",
            "\u007f",
            "😀",
            "\\U",
            "FFFFFFFF");
    return Arbitraries.frequencyOf(
        Tuple.of(9, syntax.list().ofMaxSize(8).map(parts -> String.join("", parts))),
        Tuple.of(1, Arbitraries.strings().ofMaxLength(200)));
  }

  @Property(seed = "1", tries = 3000)
  void whatIsWrittenReadsBackTheSame(@ForAll("texts") String key, @ForAll("texts") String text) {
    ObjectNode tree = Json.object();
    tree.putArray(key).add(text).addObject().put(text, key);

    assertThat(Yaml.parse(Yaml.write(tree))).isEqualTo(tree);
    assertThat(Yaml.parse(Yaml.write(Json.tree(text)))).isEqualTo(Json.tree(text));
  }

  @Property(seed = "1", tries = 3000)
  void anyTextGivesDocumentsOrFindingsWithLines(@ForAll("texts") String text) {
    try {
      assertThat(Yaml.read("f", text)).allMatch(document -> document.position("").line() > 0);
    } catch (Failure failure) {
      assertThat(failure.findings()).allMatch(finding -> finding.position() != null);
    }
  }
}
