package dev.slipway.hosting.etcd;

import dev.slipway.core.json.Json;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okio.ByteString;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Tells an edit of a stored object from a change of its status. */
final class Intent {
  /** Before the Protocol Buffers in which an API server stores its built-in kinds. */
  private static final ByteString MAGIC = ByteString.encodeUtf8("k8s\0");

  private Intent() {}

  /** Equal for two values that differ in their status alone, if their kind counts generations. */
  static String of(ByteString value) {
    try {
      if (value.startsWith(MAGIC)) {
        // The numbers are those of runtime.Unknown, of any object, and of ObjectMeta.
        Message object = Message.parse(Message.parse(value.substring(MAGIC.size())).bytes(2));
        Message metadata = Message.parse(object.bytes(1));
        if (metadata.number(7) > 0) {
          return Stream.of(5, 11, 12)
              .flatMap(field -> metadata.repeated(field).stream())
              .map(ByteString::hex)
              .collect(Collectors.joining(" ", metadata.number(7) + " ", ""));
        }
      } else if (Json.parse(value.toByteArray()).path("metadata") instanceof ObjectNode metadata
          && metadata.has("generation")) {
        return metadata.retain("uid", "generation", "labels", "annotations").toString();
      }
    } catch (IOException | JacksonException _) {
      // In another encoding, any change counts.
    }
    return value.sha256().hex();
  }
}
