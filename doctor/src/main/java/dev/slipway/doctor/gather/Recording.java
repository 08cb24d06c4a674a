package dev.slipway.doctor.gather;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.view.Times;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Evidence in a file. */
public final class Recording {
  private static final String FORMAT = "doctor-evidence";
  private static final int VERSION = 1;

  private record Document(String format, int version, Evidence data) {}

  private Recording() {}

  /** As JSON, which is packed if the name ends in {@code .gz}. */
  public static void save(Evidence evidence, Path file) throws IOException {
    boolean packed = file.toString().endsWith(".gz");
    try {
      AtomicFiles.write(
          file,
          out ->
              Json.write(
                  new Document(FORMAT, VERSION, evidence),
                  packed ? new GZIPOutputStream(out, 1 << 16) : out));
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  /**
   * Reads a saved file, the file or folder of a {@code kubectl cluster-info dump}, or what {@code
   * kubectl get} prints as JSON or YAML. Anything else is a {@link Failure}.
   */
  public static Evidence load(Path path) throws IOException {
    Dump dump = new Dump();
    List<Evidence> saved = new ArrayList<>();
    for (Path file : DumpFile.at(path)) {
      DumpFile.read(
          file,
          dump.trees(),
          document -> {
            if (Json.text(document.path("format")).equals(FORMAT)) {
              saved.add(decode(document, file));
            } else {
              dump.add(document);
            }
          },
          dump::add);
    }
    if (saved.isEmpty() && dump.isEmpty()) {
      throw DumpFile.unusable(path, "it holds neither saved evidence nor Kubernetes objects");
    }
    if (saved.size() + (dump.isEmpty() ? 0 : 1) > 1) {
      throw DumpFile.unusable(path, "it holds saved evidence beside other evidence");
    }
    return saved.isEmpty() ? dump.evidence() : saved.getFirst();
  }

  private static Evidence decode(JsonNode document, Path file) {
    long version = Json.number(document.path("version"));
    if (version > VERSION) {
      throw new Failure(
          Finding.error(
              "evidence-newer",
              file.toString(),
              "%s has format version %s, and this Slipway reads up to version %s."
                  .formatted(file, version, VERSION),
              "Use the newer Slipway that wrote it."));
    }
    JsonNode data = document.path("data");
    if (version < 1 || Times.of(data.path("taken")).isEmpty()) {
      throw DumpFile.unusable(file, "its version or its time is missing");
    }
    for (JsonNode list : List.of(data.path("listings"), data.path("logs"), data.path("gaps"))) {
      requireObjects(list, file);
    }
    try {
      // The objects are taken as they are: mapping them would copy all that they share.
      ObjectNode rest = Json.object().setAll(data.asObject()).without("listings");
      return Json.read(rest, Evidence.class)
          .withListings(Json.items(data.path("listings")).map(it -> listing(it, file)).toList());
    } catch (JacksonException _) {
      throw DumpFile.unusable(file, "it does not have the shape of saved evidence");
    }
  }

  private static Evidence.Listing listing(JsonNode listing, Path file) {
    requireObjects(listing.path("items"), file);
    return new Evidence.Listing(
        Json.text(listing.path("kind")),
        Json.text(listing.path("namespace")),
        Json.isTrue(listing.path("complete")),
        Json.items(listing.path("items")).map(JsonNode::asObject).toList());
  }

  private static void requireObjects(JsonNode list, Path file) {
    if (!list.isMissingNode()
        && !(list.isArray() && list.valueStream().allMatch(JsonNode::isObject))) {
      throw DumpFile.unusable(file, "a list in it holds something other than objects");
    }
  }
}
