package dev.slipway.fleet.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class NotesTest {
  @Test
  void version1IsRead() {
    String stored =
        """
        {"version":1,"templateDigest":"0f3a","divided":true,"affinity":"backup","scheduledAt":"2026-12-25T10:00:00Z","servedTrigger":"2026-12-24T09:00:00Z"}""";

    assertThat(notesIn(stored))
        .isEqualTo(
            new Notes(1, "0f3a", true, "backup", "2026-12-25T10:00:00Z", "2026-12-24T09:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{", "[]", "7", "{\"version\":\"x\"}", "{\"version\":99,\"divided\":true}"})
  void anythingElseReadsAsNone(String stored) {
    assertThat(notesIn(stored)).isEqualTo(Notes.NONE);
  }

  private static Notes notesIn(String annotation) {
    ObjectNode object = FleetResources.CLUSTER_BINDINGS.blank(Key.of("b"));
    object.withObject("/metadata/annotations").put(Notes.ANNOTATION, annotation);
    return Notes.of(Binding.of(new KubeObject(object)));
  }
}
