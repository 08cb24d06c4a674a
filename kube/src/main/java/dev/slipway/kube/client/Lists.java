package dev.slipway.kube.client;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads lists as they arrive, so that only one object at a time is held whole. */
record Lists(KubeClient client, Transport transport, Resource resource, Query query) {
  private static final int PAGE = 500;

  /** Fewer are read from etcd in less time than the server's memory may take to catch up. */
  private static final int MANY = 1000;

  /** Returns the version to watch from. */
  String inPages(Consumer<KubeObject> each) {
    String next = "";
    while (true) {
      JsonNode about = read("limit=" + PAGE + Query.parameter("continue", next), each);
      next = Json.text(about.path("continue"));
      if (next.isEmpty()) {
        return Json.text(about.path("resourceVersion"));
      }
    }
  }

  /**
   * Likewise, unless there are few. Asking for etcd's own version keeps the answer from being
   * stale.
   */
  Optional<String> fromMemory(Consumer<KubeObject> each) {
    JsonNode now = read("limit=1", _ -> {});
    if (Json.number(now.path("remainingItemCount")) < MANY) {
      return Optional.empty();
    }
    String noOlder =
        "resourceVersionMatch=NotOlderThan"
            + Query.parameter("resourceVersion", Json.text(now.path("resourceVersion")));
    return Optional.of(Json.text(read(noOlder, each).path("resourceVersion")));
  }

  /** Returns the list's metadata. */
  private JsonNode read(String parameters, Consumer<KubeObject> each) {
    Courtesy courtesy = new Courtesy();
    try (Reply reply = client.accepted(client.send(Call.get(query.path(resource, parameters))))) {
      return Json.parseAround(reply.body(), "items", item -> hand(item, each, courtesy))
          .path("metadata");
    } catch (JacksonIOException e) {
      throw transport.unreachable(requireNonNull(e.getCause()));
    } catch (JacksonException e) {
      throw client.notKubernetes(e);
    }
  }

  private void hand(JsonNode item, Consumer<KubeObject> each, Courtesy courtesy) {
    // Items of built-in kinds come without these two.
    each.accept(
        new KubeObject(
            ((ObjectNode) item)
                .put("apiVersion", resource.kind().apiVersion())
                .put("kind", resource.kind().name())));
    if (courtesy.isDue()) {
      courtesy.giveWay();
    }
  }
}
