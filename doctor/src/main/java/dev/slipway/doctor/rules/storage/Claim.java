package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import dev.slipway.kube.object.Selector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A PersistentVolumeClaim. */
record Claim(KubeObject object) {
  Ref ref() {
    return Ref.of(object);
  }

  String phase() {
    return Json.text(object.status().path("phase"));
  }

  String volumeName() {
    return Json.text(object.spec().path("volumeName"));
  }

  String className() {
    return classOf(object);
  }

  /** Of a claim or a volume. The old annotation still wins over the field. */
  static String classOf(KubeObject object) {
    String annotated = object.annotation("volume.beta.kubernetes.io/storage-class");
    return annotated.isEmpty() ? Json.text(object.spec().path("storageClassName")) : annotated;
  }

  BigDecimal size() {
    return storage(object.spec().at("/resources/requests"));
  }

  static BigDecimal storage(JsonNode amounts) {
    return Quantity.amounts(amounts).getOrDefault("storage", BigDecimal.ZERO);
  }

  /** Why the volume cannot be bound to it, each completing a sentence about the volume. */
  List<String> mismatches(KubeObject volume) {
    List<String> found = new ArrayList<>();
    taken(volume).ifPresent(found::add);
    if (!classOf(volume).equals(className())) {
      found.add("has storageClassName \"%s\", not \"%s\"".formatted(classOf(volume), className()));
    }
    BigDecimal capacity = storage(volume.spec().path("capacity"));
    if (capacity.compareTo(size()) < 0) {
      found.add(
          "is too small, with a capacity of %s where the claim requests %s"
              .formatted(Quantity.format(capacity), Quantity.format(size())));
    }
    List<String> offered = Json.strings(volume.spec().path("accessModes"));
    List<String> wanted = Json.strings(object.spec().path("accessModes"));
    if (!offered.containsAll(wanted)) {
      found.add(
          "has the access mode %s where the claim's accessModes ask for %s"
              .formatted(Prose.list(offered), Prose.list(wanted)));
    }
    if (!mode(volume).equals(mode(object))) {
      found.add("has volumeMode %s where the claim has %s".formatted(mode(volume), mode(object)));
    }
    Selector selector = Selector.of(object.spec().path("selector"));
    if (volumeName().isEmpty() && !selector.matches(volume)) {
      found.add(
          "has the labels %s, which the claim's selector %s does not match"
              .formatted(volume.labels(), selector));
    }
    return found;
  }

  private Optional<String> taken(KubeObject volume) {
    JsonNode holder = volume.spec().path("claimRef");
    Key key = new Key(Json.text(holder.path("namespace")), Json.text(holder.path("name")));
    String phase = Json.text(volume.status().path("phase"));
    if (phase.equals("Released") || phase.equals("Failed")) {
      return Optional.of(
          "is %s: its claimRef still names the deleted claim %s".formatted(phase, key));
    }
    return holder.isObject() && !key.equals(object.key())
        ? Optional.of(
            "is already %s claim %s (claimRef)"
                .formatted(phase.equals("Bound") ? "bound to" : "reserved for", key))
        : Optional.empty();
  }

  private static String mode(KubeObject object) {
    return Json.text(object.spec().path("volumeMode")).equals("Block") ? "Block" : "Filesystem";
  }
}
