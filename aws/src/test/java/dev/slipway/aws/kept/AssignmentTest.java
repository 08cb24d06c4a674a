package dev.slipway.aws.kept;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AssignmentTest {
  private static final Manifest BEFORE =
      new Manifest(
          (ObjectNode) Yaml.parse("spec: {k: 1, items: [{a: 1}, {a: 2}], sshAccess: [x]}"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      cluster.spec.K=2 | /spec/k | 2
      kubernetesVersion=1.30 | /spec/kubernetesVersion | '1.30'
      spec.networking.cni={} | /spec/networking | {cni: {}}
      spec.sshAccess=x,z | /spec/sshAccess | [x, z]
      spec.items[*].a=true | /spec/items | [{a: true}, {a: true}]
      spec.items[2].b=c=d | /spec/items/2 | {b: c=d}
      spec.nodeLabels.a.io/b=1 | /spec/nodeLabels | {a.io/b: '1'}
      spec.cloudLabels=k=v | /spec/cloudLabels | {k: v}
      """)
  void sets(String assignment, String pointer, String expected) {
    assertThat(Assignment.set(BEFORE, assignment).tree().at(pointer))
        .hasToString(Yaml.parse(expected).toString());
  }

  @Property(seed = "5", tries = 1000)
  void anyPathChangesTheManifestOrIsRefused(@ForAll long seed) {
    List<String> pieces =
        List.of(
            "spec",
            "metadata",
            "items",
            "sshAccess",
            "cloudLabels",
            "k",
            "a",
            ".",
            ".",
            ".",
            "[0]",
            "[2]",
            "[*]",
            "[",
            "=",
            ",",
            "{}",
            "");
    String path =
        new Random(seed)
            .ints(Math.floorMod(seed, 7), 0, pieces.size())
            .mapToObj(pieces::get)
            .collect(Collectors.joining());

    assertThat(
            Stream.of(
                catchThrowable(() -> Assignment.set(BEFORE, path + "=1")),
                catchThrowable(() -> Assignment.unset(BEFORE, path))))
        .allMatch(thrown -> thrown == null || thrown instanceof Failure);
  }

  @Test
  void unsets() {
    assertThat(Assignment.unset(Assignment.unset(BEFORE, "spec.items[0]"), "spec.k").tree())
        .hasToString("{\"spec\":{\"items\":[{\"a\":2}],\"sshAccess\":[\"x\"]}}");
    assertThatThrownBy(() -> Assignment.unset(BEFORE, "spec.itms"))
        .hasMessage("'itms' is not set.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec.k",
        "spec..k=1",
        "spec.k.m=1",
        "spec.items[5].a=1",
        "spec.items.a=1",
        "spec.sshAccess[0].a=1",
        "spec.cloudLabels=k"
      })
  void refuses(String assignment) {
    assertThatThrownBy(() -> Assignment.set(BEFORE, assignment)).isInstanceOf(Failure.class);
  }
}
