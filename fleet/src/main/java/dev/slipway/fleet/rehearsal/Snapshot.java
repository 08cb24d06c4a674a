package dev.slipway.fleet.rehearsal;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Reply;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a hub has answered. Each question is asked once, so rehearsals that share it start alike.
 */
public final class Snapshot {
  record Answer(int status, okio.ByteString body) {
    static Answer of(JsonNode tree) {
      return new Answer(200, okio.ByteString.of(Json.bytes(tree)));
    }

    ObjectNode json() {
      return (ObjectNode) Json.parse(body.toByteArray());
    }

    Reply reply() {
      return Reply.of(status, new ByteArrayInputStream(body.toByteArray()));
    }
  }

  private final KubeClient hub;
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();
  private final CompletableFuture<ApiException> trouble = new CompletableFuture<>();

  public Snapshot(KubeClient hub) {
    this.hub = hub;
  }

  Endpoint endpoint() {
    return hub.endpoint();
  }

  /**
   * The first question that got no answer. A cache would ask again for ever, and a command cannot.
   */
  CompletableFuture<ApiException> trouble() {
    return trouble;
  }

  /** The only way from a rehearsal to the hub, and it can only read. */
  Answer get(String path, Map<String, String> headers) {
    Answer known = answers.get(path);
    if (known != null) {
      return known;
    }
    Call call = Call.get(path);
    for (Map.Entry<String, String> header : headers.entrySet()) {
      call = call.header(header.getKey(), header.getValue());
    }
    Answer answer = ask(call);
    return Objects.requireNonNullElse(answers.putIfAbsent(path, answer), answer);
  }

  private Answer ask(Call call) {
    try {
      return new Answer(200, okio.ByteString.of(hub.bytes(call)));
    } catch (ApiException e) {
      if (e.notFound()) {
        return new Answer(404, okio.ByteString.encodeUtf8(e.getMessage()));
      }
      // A list that the server cannot answer from memory is asked for again, in pages.
      if (!Thread.currentThread().isInterrupted()
          && !call.path().contains("resourceVersionMatch=")) {
        trouble.complete(e);
      }
      throw e;
    }
  }
}
