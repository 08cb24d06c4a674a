package dev.slipway.core.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
  @TempDir Path folder;

  private static List<Finding> refusal(String text) {
    return catchThrowableOfType(Failure.class, () -> Yaml.read("f.yaml", text)).findings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          yes | true
          Off | false
          n | false
          yEs | "yEs"
          'yes' | "yes"
          ~ | null
          0644 | 420
          0o17 | 15
          -0x1F | -31
          0b101 | 5
          089 | 89
          1_000 | 1000
          _1 | "_1"
          3.0 | 3
          1e3 | 1000
          1.20 | 1.2
          1e999 | "1e999"
          4294967296 | 4294967296
          1.2.3 | "1.2.3"
          12:30 | "12:30"
          2026-01-02 | "2026-01-02"
          !!str 5 | "5"
          !!int "5" | 5
          !!binary aGk= | "hi"
          {on: 1, 2: 3} | {"true": 1, "2": 3}
          """)
  void readsScalarsAsKubectlDoes(String yaml, String json) {
    assertThat(Yaml.parse("v: " + yaml).path("v")).isEqualTo(Json.parse(json));
  }

  @Test
  void knowsWhereEachValueIsAndHowItWasSpelled() {
    String text =
        """
        # a comment
        ---
        ---
        spec:
          version: 1.20
          hosts:
            - name: a
            - name: b
              a/b: "c"
        """;
    assertThat(Yaml.read("f.yaml", text)).hasSize(1);
    Document document = Yaml.read("f.yaml", text).getFirst();

    assertThat(document.position("/spec/hosts")).isEqualTo(new Position("f.yaml", 6));
    assertThat(document.position("/spec/hosts/1/a~1b").line()).isEqualTo(9);
    assertThat(document.position("/spec/hosts/1/absent/too").line()).isEqualTo(8);
    assertThat(document.sourceText("/spec/version")).contains("1.20");
    assertThat(document.sourceText("/spec/version/absent")).isEmpty();
    assertThat(document.sourceText("/spec")).isEmpty();
  }

  @Test
  void mergesAndCopiesAnchoredValues() {
    String text =
        """
        one: &one {a: 1, b: 1, list: [x]}
        two: &two {b: 2, c: 2, d: 2}
        both:
          a: 0
          <<: [*one, *two]
          d: 0
        """;
    Document document = Yaml.read("f.yaml", text).getFirst();

    assertThat(document.root().path("both"))
        .isEqualTo(Yaml.parse("{a: 0, b: 1, c: 2, d: 0, list: [x]}"));
    assertThat(document.root().at("/both/list")).isNotSameAs(document.root().at("/one/list"));
    assertThat(document.position("/both/c").line()).isEqualTo(2);
    assertThat(document.position("/both/d").line()).isEqualTo(6);
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false", "UTF-16BE,false"})
  void readsFilesAsWindowsSavesThem(String charset, boolean marked) throws IOException {
    String text = (marked ? "\uFEFF" : "") + "a: |\r\n  é\r\n  😀\r\n---\r\nb: 1\r\n";
    List<Document> documents =
        Yaml.read(Files.writeString(folder.resolve("f"), text, Charset.forName(charset)));

    assertThat(Json.text(documents.getFirst().root().path("a"))).isEqualTo("é\n😀\n");
    assertThat(documents.getLast().position("/b").line()).isEqualTo(5);
  }

  @Test
  void readsJson() {
    String json = "{\n\t\"a\":\t[1, 2.5, null],\n\t\"b\":\"\\/\\ud83d\\ude00\"\n}";
    assertThat(Yaml.parse(json)).isEqualTo(Json.parse(json));
  }

  @Test
  void parseTakesAtMostOneDocument() {
    assertThat(Yaml.parse("# nothing").isNull()).isTrue();
    assertThat(Yaml.parseAll("")).isEmpty();
    assertThatThrownBy(() -> Yaml.parse("a: 1\n---\nb: 2")).hasMessageContaining("Line 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "a:;\tb: hunter2 | yaml-tab | 2 | tab",
        "a: 1;b: \"hunter2;c: 3 | yaml-syntax | 2 | quote",
        "a: 1;hunter2;c: 3 | yaml-syntax | 2 | lacks its colon",
        "a: hunter2: b | yaml-syntax | 1 | colon",
        "a: 1;b: @hunter2 | yaml-syntax | 2 | reserves",
        "a: *hunter2 | yaml-syntax | 1 | alias",
        "a: &hunter2 [*hunter2] | yaml-syntax | 1 | alias",
        "a: \"\\Uhunter22\" | yaml-syntax | 1 | backslash",
        "a: !hunter2!x b | yaml-syntax | 1 | not valid",
        "a: [hunter2;b: 1 | yaml-syntax | 2 | bracket",
        "a:;    b: hunter2;  c: 1 | yaml-syntax | 3 | line up",
        "a: {{ hunter2 }} | yaml-syntax | 1 | key",
        "<<: hunter2 | yaml-syntax | 1 | merged",
        "a:\u00a0hunter2;b: 1 | yaml-syntax | 1 | no-break",
        "a: 1;b:\u00a0hunter2;c: 1 | yaml-syntax | 2 | no-break",
        "a: 'x:\u00a0y';b: @hunter2 | yaml-syntax | 2 | reserves",
        "a: .inf | yaml-syntax | 1 | finite",
        "a: 1;b: hunter2\u0001x | yaml-encoding | 2 | control",
        "hunter2: 1;hunter2: 2 | yaml-duplicate-key | 2 | line 1"
      })
  void namesTheLineAndNeverQuotesIt(String lines, String code, int line, String words) {
    assertThat(refusal(lines.replace(';', '\n')))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo(code);
              assertThat(finding.position()).isEqualTo(new Position("f.yaml", line));
              assertThat(finding.message()).contains(words);
              assertThat(finding.toString()).doesNotContain("hunter2");
            });
  }

  @Test
  void reportsEveryDuplicateAtOnce() {
    assertThat(refusal("a: 1\na: 2\n---\nb: 1\n'b': 2\nc: ["))
        .extracting(Finding::code, finding -> finding.position().line())
        .containsExactly(
            tuple("yaml-duplicate-key", 2),
            tuple("yaml-duplicate-key", 5),
            tuple("yaml-syntax", 6));
  }

  @Test
  void saysWhyAFileCannotBeRead() throws IOException {
    Path latin = Files.writeString(folder.resolve("f"), "a: 1\nb: é!", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Yaml.read(latin)).hasMessage("Line 2: The text is not valid UTF-8.");
    assertThatThrownBy(() -> Yaml.read(folder.resolve("no"))).hasMessageContaining("not exist");
    Path large = Files.write(folder.resolve("large"), new byte[Limits.SIZE + 1]);
    assertThatThrownBy(() -> Yaml.read(large)).hasMessageContaining("16 MiB");
  }

  @Test
  void refusesInputPastItsLimits() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x]\n");
    StringBuilder tower = new StringBuilder(bomb);
    for (int i = 1; i < 300; i++) {
      bomb.append("a%s: &a%s [%s]\n".formatted(i, i, ("*a" + (i - 1) + ",").repeat(9)));
      tower.append("a%s: &a%s [*a%s]\n".formatted(i, i, i - 1));
    }
    String wide = "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(20) + "]";

    assertThat(Stream.of(bomb.toString(), wide, "#".repeat(Limits.SIZE + 1)))
        .allSatisfy(
            text -> assertThat(refusal(text).getFirst().code()).isEqualTo("yaml-too-large"));
    assertThat(Stream.of(tower.toString(), "[".repeat(100_000), "- ".repeat(100_000)))
        .allSatisfy(text -> assertThat(refusal(text).getFirst().code()).isEqualTo("yaml-too-deep"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"y", "No", "0644", "0o7", "1e3", "1_0", "1:30", "2026-01-02", "<<", "=", ""})
  void quotesWhatSomeReaderWouldMisread(String text) {
    assertThat(Yaml.write(Json.object().put("k", text))).isEqualTo("k: \"" + text + "\"\n");
  }

  @Test
  void writesBlockStyle() {
    String text =
        """
        list:
        - cpu: 100m
          large: 150000000000000000000
        empty: {}
        script: |
          one
          two
        """;
    assertThat(Yaml.write(Yaml.parse(text))).isEqualTo(text);
  }
}
