package dev.slipway.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JsonTest {
  private static ObjectNode around(String json, List<JsonNode> items) {
    return Json.parseAround(new ByteArrayInputStream(json.getBytes(UTF_8)), "items", items::add);
  }

  @Test
  void aLongListIsHandedOverItemByItem() {
    List<JsonNode> items = new ArrayList<>();

    assertThat(around("{\"a\": null, \"items\": [{\"items\": [1]}, {}], \"z\": [2]}", items))
        .hasToString("{\"a\":null,\"z\":[2]}");
    assertThat(items).hasToString("[{\"items\":[1]}, {}]");
    assertThat(around("{\"items\": null}", items).has("items")).isTrue();
  }

  @Test
  void aListThatIsCutOffAnywhereIsNeverTakenForWhole() {
    String whole = "{\"items\": [{\"a\": 1}, {\"b\": [2]}], \"metadata\": {}}";
    for (int length = 0; length < whole.length(); length++) {
      String cut = whole.substring(0, length);
      assertThatThrownBy(() -> around(cut, new ArrayList<>()))
          .as(cut)
          .isInstanceOf(JacksonException.class);
    }
  }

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
