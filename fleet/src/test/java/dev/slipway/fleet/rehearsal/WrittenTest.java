package dev.slipway.fleet.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrittenTest {
  private final List<Finding> findings = new ArrayList<>();

  private List<String> read(String text) {
    return Written.in(Yaml.read("file", text), findings::add).stream()
        .map(it -> it.object().kind() + " " + it.object().name() + ":" + it.position().line())
        .toList();
  }

  @Test
  void listsAreOpenedAsKubectlAndServersWriteThem() {
    assertThat(
            read(
                """
                {apiVersion: v1, kind: List, metadata: {}, items: [{apiVersion: v1, kind: Secret, metadata: {name: a}}]}
                ---
                {apiVersion: apps/v1, kind: DeploymentList, items: [{metadata: {name: b}}]}
                ---
                [{apiVersion: a.example/v1, kind: AllowList, metadata: {name: c}, items: [1]}]
                ---
                {apiVersion: v1, kind: List, items: null}
                """))
        .containsExactly("v1 Secret a:1", "apps/v1 Deployment b:3", "a.example/v1 AllowList c:5");
    assertThat(findings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hunter2                                                                | not a map
          {kind: Secret, metadata: {name: a}}                                    | no text for apiVersion.
          {apiVersion: v1, kind: Secret, metadata: {generateName: a}}            | no text for metadata.name.
          {apiVersion: v1, metadata: {name: 7}}                                  | kind and metadata.name
          {apiVersion: v1, kind: Secret, metadata: {name: a, labels: [hunter2]}} | labels
          {apiVersion: v1, kind: List, items: [hunter2]}                         | not a map
          {apiVersion: v1, kind: List, items: {a: hunter2}}                      | items that are a list
          {apiVersion: v1, kind: list, items: [hunter2]}                         | ends in List
          """)
  void whatIsNoObjectIsToldAndNotQuoted(String text, String cause) {
    assertThat(read(text)).isEmpty();
    assertThat(findings).extracting(Finding::code).containsExactly("not-an-object");
    assertThat(findings.toString()).contains(cause).doesNotContain("hunter2");
  }
}
