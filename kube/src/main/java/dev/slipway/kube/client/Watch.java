package dev.slipway.kube.client;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import java.io.IOException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An open stream of changes. Interrupting the virtual thread that reads it ends it. */
public final class Watch implements AutoCloseable {
  /** What happened. A bookmark carries only a resource version to resume from. */
  public enum Change {
    ADDED,
    MODIFIED,
    DELETED,
    BOOKMARK
  }

  public record Event(Change change, KubeObject object) {}

  private final Reply reply;
  private final Transport transport;

  Watch(Reply reply, Transport transport) {
    this.reply = reply;
    this.transport = transport;
  }

  /** Waits for the next event; empty once the server has ended the stream. */
  public Optional<Event> next() {
    try {
      byte[] line = reply.line();
      if (line == null) {
        return Optional.empty();
      }
      JsonNode event = Json.parse(line);
      String type = Json.text(event.path("type"));
      if (type.equals("ERROR")) {
        throw ApiException.from(event.path("object"));
      }
      return Optional.of(
          new Event(Change.valueOf(type), new KubeObject((ObjectNode) event.path("object"))));
    } catch (IOException e) {
      throw transport.unreachable(e);
    }
  }

  @Override
  public void close() {
    reply.close();
  }
}
