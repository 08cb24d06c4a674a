package dev.slipway.doctor.gather;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.secrets.Redactor;
import dev.slipway.doctor.gather.trees.Trees;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists objects a page at a time, and takes each in as it comes off the wire. */
final class Lister {
  private static final String HELM_RELEASE = "helm.sh/release.v1";
  private static final String METADATA_ONLY =
      "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
  private static final int PAGE = 500;
  private static final int MOST_EVENTS = 30_000;
  private static final int LARGEST_SAMPLE = 16 << 10;
  private static final List<String> HEADING = List.of("apiVersion", "kind", "metadata", "status");

  /** How much of a kind is wanted. */
  enum Depth {
    WHOLE,
    /** One page, with large objects cut down to their metadata and status. */
    SAMPLE,
    METADATA
  }

  /** One list to make; the namespace is "" for all. */
  record Order(Resource kind, String namespace, Depth depth) {}

  /** What came of an order. Objects that were read before a miss are kept. */
  record Result(Order order, List<ObjectNode> items, Optional<Miss> miss) {
    boolean missed(Miss.Reason reason) {
      return miss.filter(it -> it.reason() == reason).isPresent();
    }

    Evidence.Listing listing() {
      return new Evidence.Listing(
          Ref.kindOf(order.kind().kind()), order.namespace(), miss.isEmpty(), items);
    }
  }

  private final Calls calls;
  private final Trees trees;
  private final Redactor redactor;

  Lister(Calls calls, Trees trees, Redactor redactor) {
    this.calls = calls;
    this.trees = trees;
    this.redactor = redactor;
  }

  List<Result> list(List<Order> orders) throws InterruptedException {
    return calls.each(orders, this::list);
  }

  private Result list(Order order) {
    List<ObjectNode> items = new ArrayList<>();
    if (!order.kind().equals(Kinds.SECRET)) {
      return new Result(order, items, pages(order, "", items::add));
    }
    // Helm's releases are most of the bytes in a cluster's Secrets, and only their labels matter.
    Order releases = new Order(order.kind(), order.namespace(), Depth.METADATA);
    Optional<Miss> miss =
        pages(order, "type!=" + HELM_RELEASE, items::add)
            .or(
                () ->
                    pages(
                        releases,
                        "type=" + HELM_RELEASE,
                        release -> {
                          release.put("type", HELM_RELEASE).putObject("data").put("release", "");
                          items.add(release);
                        }));
    return new Result(order, items, miss);
  }

  private Optional<Miss> pages(Order order, String fields, Consumer<ObjectNode> each) {
    int most = order.kind().equals(Kinds.EVENT) ? MOST_EVENTS : Integer.MAX_VALUE;
    StringBuilder next = new StringBuilder();
    for (long asked = PAGE; ; asked += PAGE) {
      Call call =
          Call.get(
              "%s?limit=%s&fieldSelector=%s&continue=%s"
                  .formatted(
                      Paths.collection(order.kind(), order.namespace()),
                      PAGE,
                      URLEncoder.encode(fields, UTF_8),
                      URLEncoder.encode(next.toString(), UTF_8)));
      next.setLength(0);
      Optional<Miss> miss =
          calls.get(
              order.depth() == Depth.METADATA ? call.header("Accept", METADATA_ONLY) : call,
              in -> next.append(page(order, in, each)));
      if (miss.isPresent() || next.isEmpty()) {
        return miss;
      }
      if (asked >= most || order.depth() == Depth.SAMPLE) {
        return Optional.of(Miss.of(Miss.Reason.LIMIT));
      }
    }
  }

  /** Returns what to ask for the next page with; "" after the last. */
  private String page(Order order, InputStream in, Consumer<ObjectNode> each) throws IOException {
    String next = "";
    boolean listed = false;
    try (JsonParser parser = Trees.parser(in)) {
      parser.nextToken();
      for (String field = parser.nextName(); field != null; field = parser.nextName()) {
        listed |= field.equals("items");
        if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            each.accept(admit(order, trees.read(parser)));
          }
        } else {
          next += Json.text(trees.read(parser).path("continue"));
        }
      }
    }
    if (!listed) {
      throw new IOException("the answer is no list");
    }
    return next;
  }

  private ObjectNode admit(Order order, JsonNode item) {
    ObjectNode object = Json.object().setAll(item.asObject());
    // Items of built-in kinds come without these two.
    object.set("apiVersion", trees.text(order.kind().kind().apiVersion()));
    object.set("kind", trees.text(order.kind().kind().name()));
    if (order.depth() == Depth.SAMPLE && isLarge(object)) {
      object.retain(HEADING);
      JsonNode status = object.path("status");
      if (status.isObject() && isLarge(status)) {
        object.putObject("status").setAll(status.asObject()).retain("phase", "conditions");
      }
    }
    redactor.admit(object);
    return object;
  }

  private static boolean isLarge(JsonNode tree) {
    return Json.bytes(tree).length > LARGEST_SAMPLE;
  }
}
