package dev.slipway.hosts.addons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.json.Json;
import dev.slipway.core.state.Folders;
import dev.slipway.testing.Exited;
import dev.slipway.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.node.ObjectNode;

class SetSyntaxTest {
  @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
  void itAgreesWithHelm(@ForAll("expressions") String expression) throws IOException {
    Path chart = Files.createTempDirectory("chart");
    try {
      Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: a, version: 1.0.0}");
      Files.writeString(
          Files.createDirectory(chart.resolve("templates")).resolve("values.yaml"),
          "values: {{ toJson .Values | b64enc }}");
      Exited helm =
          Exited.run(
              new ProcessBuilder(
                  Servers.helm().toString(), "template", chart.toString(), "--set=" + expression),
              "");
      ObjectNode ours = Json.object();
      if (helm.code() != 0) {
        assertThat(helm.err()).contains("failed parsing --set data");
        assertThatThrownBy(() -> SetSyntax.apply(expression, ours))
            .isInstanceOf(IllegalArgumentException.class);
        return;
      }
      SetSyntax.apply(expression, ours);
      byte[] theirs =
          Base64.getDecoder().decode(helm.out().replaceFirst("(?s).*values: ", "").strip());
      assertThat(Json.canonical(ours)).isEqualTo(Json.canonical(Json.parse(theirs)));
    } finally {
      Folders.remove(chart);
    }
  }

  @Provide
  Arbitrary<String> expressions() {
    Arbitrary<String> key = Arbitraries.of("a", "b", "c", "d", "e", "x\\.y/z", "é f", "g\\=h");
    Arbitrary<String> below =
        Arbitraries.of("", "", ".a", ".b.c", "[0]", "[2]", "[1].a", "[0][1]", ".a[1].b");
    Arbitrary<String> value =
        Arbitraries.of(
            "text",
            "TRUE",
            "false",
            "null",
            "0",
            "007",
            "-12",
            "+5",
            "1.5",
            "1e3",
            "a=b.c[0]",
            "9223372036854775807",
            "9223372036854775808",
            "a\\,b",
            "\\\\",
            " 1",
            "{1,b,true}",
            "{}",
            "\\{a}",
            "\"q\"");
    return Combinators.combine(key, below, value)
        .as((first, rest, text) -> first + rest + "=" + text)
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(parts -> String.join(",", parts));
  }

  @Property(seed = "1", tries = 2000)
  void anyTextIsTakenOrRefusedWithoutBeingQuoted(@ForAll("noise") String text) {
    try {
      SetSyntax.apply(text, Json.object());
    } catch (IllegalArgumentException e) {
      assertThat(e)
          .isExactlyInstanceOf(IllegalArgumentException.class)
          .message()
          .doesNotContain("Z");
    }
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("Z1=.,[]{}\\-").ofMaxLength(12);
  }
}
