package dev.slipway.kube.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SelectorTest {
  private static final JsonNode LABELS = Yaml.parse("{app: web, cores: '8'}");

  @Test
  void operatorsMeanWhatTheyDoInKubernetes() {
    assertThat(
            Stream.of(
                "app In web",
                "app NotIn db",
                "no NotIn db",
                "app Exists",
                "no DoesNotExist",
                "cores Gt 7",
                "cores Lt 10"))
        .allMatch(SelectorTest::holds);
    assertThat(
            Stream.of(
                "app In db",
                "no In db",
                "app NotIn web",
                "no Exists",
                "cores Gt 8",
                "app Lt 1",
                "no Lt 1",
                "app Like web"))
        .noneMatch(SelectorTest::holds);
  }

  @Test
  void allRequirementsMustHold() {
    Selector selector =
        Selector.of(
            Yaml.parse(
                "{matchLabels: {app: web}, matchExpressions: [{key: cores, operator: DoesNotExist}]}"));

    assertThat(selector).hasToString("app=web,!cores");
    assertThat(selector.matches(LABELS)).isFalse();
    assertThat(Selector.of(Json.object()).matches(LABELS)).isTrue();
  }

  private static boolean holds(String requirement) {
    List<String> words = List.of(requirement.split(" "));
    return new Selector.Requirement(words.get(0), words.get(1), words.subList(2, words.size()))
        .holdsFor(LABELS);
  }
}
