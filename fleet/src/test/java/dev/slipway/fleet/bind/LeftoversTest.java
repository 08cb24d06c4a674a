package dev.slipway.fleet.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class LeftoversTest {
  private static final String ID = "0b0e7a52-5c1f-4a7e-9d58-3f6f1c2d4e5a";
  private static final String STORED =
      "{\"version\":1,\"bindingId\":\"" + ID + "\",\"clusters\":[\"member2\"]}";

  @Test
  void readsTheFirstStoredFormat() {
    assertThat(read(STORED)).contains(new Leftovers(1, ID, List.of("member2")));
  }

  @Test
  void takesADamagedRecordForNone() {
    assertThat(
            List.of(
                "",
                "null",
                "{",
                "{}",
                STORED.replace(":1,", ":2,"),
                STORED.replace(ID, "no label")))
        .allSatisfy(text -> assertThat(read(text)).isEmpty());
  }

  private static Optional<Leftovers> read(String annotation) {
    ObjectNode template = Json.object();
    template.withObject("/metadata/annotations").put(Leftovers.ANNOTATION, annotation);
    return Leftovers.on(new KubeObject(template));
  }
}
