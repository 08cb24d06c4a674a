package dev.slipway.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  record Inner(String name) {}

  record Sample(
      String text,
      List<String> list,
      Map<String, String> map,
      int number,
      boolean flag,
      Inner inner,
      Integer boxed) {}

  @Test
  void absentAndNullValuesReadAsEmpty() {
    Sample empty = new Sample("", List.of(), Map.of(), 0, false, null, null);
    assertThat(Json.read(Json.parse("{\"unknown\":1}"), Sample.class)).isEqualTo(empty);
    assertThat(Json.read(Json.parse("{\"text\":null,\"list\":null,\"number\":null}"), Sample.class))
        .isEqualTo(empty);
    assertThat(Json.read(Json.object().path("absent"), Sample.class)).isEqualTo(empty);
  }

  @Test
  void emptyValuesAreLeftOutButEmptyObjectsAndMapEntriesStay() {
    Sample sample = new Sample("", List.of(), Map.of("key", ""), 0, false, new Inner(""), null);
    assertThat(Json.tree(sample)).hasToString("{\"map\":{\"key\":\"\"},\"number\":0,\"inner\":{}}");
  }

  @Test
  void theCanonicalSpellingIgnoresTheOrderOfKeys() {
    assertThat(Json.canonical(Json.parse("{\"b\":[{\"y\":1,\"x\":[]}],\"a\":\"\"}")))
        .isEqualTo("{\"a\":\"\",\"b\":[{\"x\":[],\"y\":1}]}");
  }
}
