package dev.slipway.kube.control;

import static dev.slipway.kube.Fixtures.CLIENT;
import static dev.slipway.kube.Fixtures.configMap;
import static dev.slipway.kube.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.kube.Fixtures;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventsTest {
  private static KubeObject subjectIn(String namespace) {
    return CLIENT.apply(configMap(new Key(Fixtures.namespace(namespace), "subject"), ""));
  }

  private static List<String> messagesAbout(KubeObject subject) {
    return CLIENT
        .list(Resource.EVENTS, Query.ALL.where("involvedObject.uid=" + subject.uid()))
        .stream()
        .map(event -> Json.text(event.json().path("message")))
        .toList();
  }

  @Test
  void theSameWordsAreWrittenOnceEvenAfterARestart() {
    KubeObject subject = subjectIn("events");
    for (String marker : List.of("first run", "second run")) {
      try (Events events = new Events(CLIENT)) {
        events.warn(subject, "Odd", "It is odd.");
        events.inform(subject, "Marker", marker);
        eventually(() -> assertThat(messagesAbout(subject)).contains(marker));
      }
    }
    assertThat(messagesAbout(subject))
        .containsExactlyInAnyOrder("It is odd.", "first run", "second run");
    assertThat(Fixtures.SERVER.kubectl("describe", "configmap", "subject", "-n", "events"))
        .containsPattern("Warning +Odd .* It is odd.");
  }

  @Test
  void aClusterScopedObjectGetsEventsToo() {
    KubeObject subject = CLIENT.apply(Resource.NAMESPACES.blank(Key.of("eventful")));
    try (Events events = new Events(CLIENT)) {
      events.warn(subject, "Odd", "It is odd.");
      eventually(() -> assertThat(messagesAbout(subject)).containsExactly("It is odd."));
    }
  }

  @Test
  void aLongMessageIsCutBetweenCharacters() {
    KubeObject subject = subjectIn("long-events");
    String message = "x" + Character.toString(0x1f6a2).repeat(2000);
    try (Events events = new Events(CLIENT)) {
      events.warn(subject, "Long", message);
      eventually(() -> assertThat(messagesAbout(subject)).hasSize(1));
    }
    assertThat(message)
        .startsWith(messagesAbout(subject).getFirst())
        .isNotEqualTo(messagesAbout(subject).getFirst());
  }
}
