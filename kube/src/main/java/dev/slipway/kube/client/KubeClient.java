package dev.slipway.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The verbs of one API server, on objects of any kind. Every failure is an {@link ApiException}.
 * Safe for many threads.
 */
public final class KubeClient implements AutoCloseable {
  /** The field manager of every write. */
  public static final String MANAGER = "slipway";

  /** Nobody reads the server's warnings, for whose sake it would parse each body a second time. */
  private static final String AS_MANAGER = "?fieldValidation=Ignore&fieldManager=" + MANAGER;

  private static final String MERGE_PATCH = "application/merge-patch+json";

  /** Old enough to be no object's version: an apply that demands it can only create. */
  private static final String IMPOSSIBLE_VERSION = "1";

  /** JSON allows these unescaped. YAML refuses them, or takes them for the end of a line. */
  private static final Pattern NOT_FOR_YAML =
      Pattern.compile("[\\x7f-\\x9f\\x{2028}\\x{2029}\\x{feff}\\x{fffe}\\x{ffff}]");

  private final Endpoint endpoint;
  private final Transport transport;
  private final Function<Call, Reply> server;
  private final Discovery discovery = new Discovery(this);

  /** Connects to nothing until the first call. */
  public KubeClient(Endpoint endpoint) {
    this(endpoint, Network.REAL);
  }

  public KubeClient(Endpoint endpoint, Network network) {
    this.endpoint = endpoint;
    transport = new Transport(endpoint, network);
    server = transport::send;
  }

  private KubeClient(Endpoint endpoint, Function<Call, Reply> standIn) {
    this.endpoint = endpoint;
    transport = new Transport(endpoint, Network.REAL);
    server = standIn;
  }

  /** A client whose calls never leave the process: the function answers them for the endpoint. */
  public static KubeClient answeredBy(Endpoint endpoint, Function<Call, Reply> standIn) {
    return new KubeClient(endpoint, standIn);
  }

  /** The same client, which tells each call's status, or 0 without an answer, and its time. */
  public KubeClient timed(BiConsumer<Integer, Duration> listener) {
    return new KubeClient(
        endpoint,
        call -> {
          long began = System.nanoTime();
          int status = 0;
          try {
            Reply reply = send(call);
            status = reply.status();
            return reply;
          } finally {
            listener.accept(status, Duration.ofNanos(System.nanoTime() - began));
          }
        });
  }

  /** The certificates that the server showed last, whether or not they were accepted. */
  public List<X509Certificate> shown() {
    return transport.shown();
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public Discovery discovery() {
    return discovery;
  }

  public Optional<KubeObject> get(Resource resource, Key key) {
    return unlessAbsent(() -> object(Call.get(Paths.object(resource, key))));
  }

  public List<KubeObject> list(Resource resource, Query query) {
    List<KubeObject> all = new ArrayList<>();
    list(resource, query, all::add);
    return all;
  }

  /** Hands over every object, a page at a time, and returns the version to watch from. */
  public String list(Resource resource, Query query, Consumer<KubeObject> each) {
    return new Lists(this, transport, resource, query).inPages(each);
  }

  /**
   * As {@link #list(Resource, Query, Consumer)} and as current, but from the server's memory, which
   * spares it decoding every object. Empty if there are too few to gain by that. It fails where the
   * server cannot tell in time that its memory is current.
   */
  public Optional<String> listFromMemory(
      Resource resource, Query query, Consumer<KubeObject> each) {
    return new Lists(this, transport, resource, query).fromMemory(each);
  }

  /** Streams the changes after a version. The server ends the stream after the given time. */
  public Watch watch(Resource resource, Query query, String resourceVersion, Duration lifetime) {
    String parameters =
        "watch=1&allowWatchBookmarks=true&timeoutSeconds="
            + lifetime.toSeconds()
            + Query.parameter("resourceVersion", resourceVersion);
    return new Watch(
        accepted(Call.get(query.path(resource, parameters)).within(lifetime.plusSeconds(10))),
        transport);
  }

  public KubeObject create(Resource resource, ObjectNode object) {
    return object(
        Call.of("POST", Paths.collection(resource, new KubeObject(object).namespace()) + AS_MANAGER)
            .json(object));
  }

  /** Replaces an object. It conflicts if the resource version in it is no longer current. */
  public KubeObject update(Resource resource, ObjectNode object) {
    return object(Call.of("PUT", pathOf(resource, object) + AS_MANAGER).json(object));
  }

  /** As {@link #update}, for the status alone. */
  public KubeObject updateStatus(Resource resource, ObjectNode object) {
    return object(Call.of("PUT", pathOf(resource, object) + "/status" + AS_MANAGER).json(object));
  }

  /** A JSON merge patch: null removes. A resource version or UID in it is a precondition. */
  public KubeObject merge(Resource resource, Key key, JsonNode patch) {
    return object(
        Call.of("PATCH", Paths.object(resource, key) + AS_MANAGER)
            .body(MERGE_PATCH, Json.bytes(patch)));
  }

  /** As {@link #merge}, for the status alone. */
  public KubeObject mergeStatus(Resource resource, Key key, JsonNode patch) {
    return object(
        Call.of("PATCH", Paths.object(resource, key) + "/status" + AS_MANAGER)
            .body(MERGE_PATCH, Json.bytes(patch)));
  }

  /** Server-side apply, taking over the fields that it names and leaving all others. */
  public KubeObject apply(Resource resource, ObjectNode object) {
    return object(
        Call.of("PATCH", pathOf(resource, object) + AS_MANAGER + "&force=true")
            .body("application/apply-patch+yaml", asYaml(object)));
  }

  /** As {@link #apply(Resource, ObjectNode)}, for another field manager. */
  public KubeObject applyAs(String manager, Resource resource, ObjectNode object) {
    String query = "?force=true" + Query.parameter("fieldManager", manager);
    return object(
        Call.of("PATCH", pathOf(resource, object) + query)
            .body("application/apply-patch+yaml", asYaml(object)));
  }

  /** What {@link #apply(Resource, ObjectNode)} would store. It changes nothing. */
  public KubeObject tryApply(Resource resource, ObjectNode object) {
    return tryApplyAs(MANAGER, resource, object);
  }

  /** As {@link #tryApply}, for another field manager. */
  public KubeObject tryApplyAs(String manager, Resource resource, ObjectNode object) {
    String query = "?force=true&dryRun=All" + Query.parameter("fieldManager", manager);
    return object(
        Call.of("PATCH", pathOf(resource, object) + query)
            .body("application/apply-patch+yaml", asYaml(object)));
  }

  /** As {@link #apply(Resource, ObjectNode)}, for a kind that discovery has to find. */
  public KubeObject apply(ObjectNode object) {
    return apply(discovery.require(new KubeObject(object).kind()), object);
  }

  /** Creates by server-side apply, in one call. Empty if the object exists: that is untouched. */
  public Optional<KubeObject> applyIfAbsent(Resource resource, ObjectNode object) {
    ObjectNode guarded = object.deepCopy();
    guarded.withObjectProperty("metadata").put("resourceVersion", IMPOSSIBLE_VERSION);
    try {
      return Optional.of(apply(resource, guarded));
    } catch (ApiException e) {
      if (e.conflict()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Deletes by name. That it is gone already is no failure. */
  public void delete(Resource resource, Key key) {
    delete(resource, key, Json.object());
  }

  /** Deletes this very object, and conflicts if another has taken its name. */
  public void delete(Resource resource, KubeObject object) {
    delete(resource, object.key(), Json.object().put("uid", object.uid()));
  }

  /** Deletes this very version of the object, and conflicts if it has changed since. */
  public void deleteUnchanged(Resource resource, KubeObject object) {
    delete(resource, object.key(), Json.object().put("resourceVersion", object.resourceVersion()));
  }

  /**
   * Takes a finalizer off. It conflicts if the object has changed; that it is gone is no failure.
   */
  public void removeFinalizer(Resource resource, KubeObject object, String finalizer) {
    if (object.finalizers().contains(finalizer)) {
      ObjectNode patch = Json.object();
      ArrayNode kept =
          patch
              .putObject("metadata")
              .put("resourceVersion", object.resourceVersion())
              .putArray("finalizers");
      object.finalizers().stream().filter(other -> !other.equals(finalizer)).forEach(kept::add);
      var _ = unlessAbsent(() -> merge(resource, object.key(), patch));
    }
  }

  private void delete(Resource resource, Key key, ObjectNode preconditions) {
    // Without a policy, a Job's pods would be orphaned.
    ObjectNode options =
        Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
    try {
      bytes(Call.of("DELETE", Paths.object(resource, key)).json(options));
    } catch (ApiException e) {
      if (!e.notFound()) {
        throw e;
      }
    }
  }

  /** Any call that answers with JSON. */
  public JsonNode call(Call call) {
    byte[] body = bytes(call);
    try {
      return Json.parse(body);
    } catch (JacksonException e) {
      throw notKubernetes(e);
    }
  }

  ApiException notKubernetes(JacksonException e) {
    return new ApiException(
        502, "", endpoint.url() + " does not answer like a Kubernetes API server", e);
  }

  /** Any call, with its whole answer. */
  public byte[] bytes(Call call) {
    try (Reply reply = accepted(call)) {
      return reply.body().readAllBytes();
    } catch (IOException e) {
      throw transport.unreachable(e);
    }
  }

  /** Any call, whatever its status, for a caller that passes the answer on. */
  public Reply send(Call call) {
    return server.apply(call);
  }

  /** As {@link #send}, with another client's headers, which may repeat and may ask to upgrade. */
  public Reply relay(Call call, List<Header> headers) {
    return transport.relay(call, headers);
  }

  /** Joins a connection to a port of a pod, and returns once either side has closed it. */
  public void forward(Key pod, int port, Socket connection) throws InterruptedException {
    new PortForward(transport, connection).run(pod, port);
  }

  @Override
  public void close() {
    transport.close();
  }

  static <T> Optional<T> unlessAbsent(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (ApiException e) {
      if (e.notFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static byte[] asYaml(ObjectNode object) {
    byte[] json = Json.bytes(object);
    if (isPlainAscii(json)) {
      return json;
    }
    return NOT_FOR_YAML
        .matcher(new String(json, UTF_8))
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)))
        .getBytes(UTF_8);
  }

  private static boolean isPlainAscii(byte[] bytes) {
    for (byte each : bytes) {
      if (each < 0 || each == 0x7f) {
        return false;
      }
    }
    return true;
  }

  private static String pathOf(Resource resource, ObjectNode object) {
    return Paths.object(resource, new KubeObject(object).key());
  }

  private KubeObject object(Call call) {
    return new KubeObject((ObjectNode) call(call));
  }

  private Reply accepted(Call call) {
    return accepted(send(call));
  }

  /** The reply if it is a success. Any other is closed, and thrown. */
  public Reply accepted(Reply reply) {
    if (reply.status() < 300) {
      return reply;
    }
    try (reply) {
      throw refusal(reply.status(), new String(reply.body().readNBytes(1 << 16), UTF_8));
    } catch (IOException e) {
      throw transport.unreachable(e);
    }
  }

  static ApiException refusal(int status, String body) {
    JacksonException notJson = null;
    try {
      JsonNode answer = Json.parse(body);
      if (answer.has("message") && answer.has("code")) {
        return ApiException.from(answer);
      }
    } catch (JacksonException e) {
      notJson = e;
    }
    String start = body.strip().substring(0, Math.min(body.strip().length(), 4000));
    return new ApiException(status, "", "HTTP " + status + ": " + start, notJson);
  }
}
