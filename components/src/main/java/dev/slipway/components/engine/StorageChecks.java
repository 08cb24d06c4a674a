package dev.slipway.components.engine;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds claims that nothing would give a volume. Pure. */
final class StorageChecks {
  private static final String MANUAL = "kubernetes.io/no-provisioner";

  private StorageChecks() {}

  /**
   * Judges the claims in a release, in its StatefulSets, and in what it asks of an operator.
   *
   * @param everything all that the stack installs, which may include a class
   */
  static Stream<Finding> of(Draft draft, List<KubeObject> everything, Cluster cluster) {
    if (!cluster.knows(Kinds.STORAGE_CLASS, "")) {
      return Stream.empty();
    }
    List<KubeObject> coming =
        everything.stream().filter(object -> Ref.of(object).is(Kinds.STORAGE_CLASS)).toList();
    List<KubeObject> volumes =
        Stream.concat(
                cluster.all(Kinds.VOLUME).stream(),
                everything.stream().filter(it -> Ref.of(it).is(Kinds.VOLUME)))
            .toList();
    Map<String, Ref> firstByClass = new LinkedHashMap<>();
    for (KubeObject object : draft.rendered().objects()) {
      claimsOf(object, cluster)
          .filter(
              spec ->
                  !spec.has("volumeName")
                      && !spec.path("storageClassName").toString().equals("\"\""))
          .forEach(
              spec ->
                  firstByClass.putIfAbsent(
                      Json.text(spec.path("storageClassName")), Ref.of(object)));
    }
    return firstByClass.entrySet().stream()
        .filter(wish -> coming.stream().noneMatch(it -> serves(it, wish.getKey())))
        .filter(
            wish ->
                volumes.stream()
                    .noneMatch(
                        it -> Json.text(it.spec().path("storageClassName")).equals(wish.getKey())))
        .flatMap(
            wish ->
                judge(draft.component().name(), wish.getValue(), wish.getKey(), cluster).stream())
        .map(Finding::asJudgement);
  }

  /** The specs of those that do not exist yet. */
  private static Stream<JsonNode> claimsOf(KubeObject object, Cluster cluster) {
    Ref ref = Ref.of(object);
    if (ref.is(Kinds.CRD) || cluster.get(ref).isPresent()) {
      return Stream.empty();
    }
    return ref.is(Kinds.CLAIM)
        ? Stream.of(object.spec())
        : Stream.concat(
                Json.items(object.spec().path("volumeClaimTemplates")),
                object.spec().findValues("volumeClaimTemplate").stream())
            .map(template -> template.path("spec"));
  }

  private static boolean serves(KubeObject storageClass, String wish) {
    return wish.isEmpty() ? isDefault(storageClass) : storageClass.name().equals(wish);
  }

  static boolean isDefault(KubeObject storageClass) {
    return Stream.of(
            "storageclass.kubernetes.io/is-default-class",
            "storageclass.beta.kubernetes.io/is-default-class")
        .anyMatch(key -> storageClass.annotation(key).equals("true"));
  }

  private static Optional<Finding> judge(String component, Ref user, String wish, Cluster cluster) {
    List<KubeObject> classes = cluster.all(Kinds.STORAGE_CLASS);
    List<String> names = classes.stream().map(KubeObject::name).toList();
    Optional<KubeObject> chosen = classes.stream().filter(it -> serves(it, wish)).findFirst();
    if (chosen.isEmpty()) {
      return Optional.of(
          Finding.error(
              "storage-class-missing",
              component,
              "%s needs a volume, but the cluster has no %s. Its classes: %s."
                  .formatted(
                      user,
                      wish.isEmpty() ? "default StorageClass" : "StorageClass " + wish,
                      Prose.list(names)),
              Spelling.nearest(wish, names)
                  .map(meant -> "Did you mean " + meant + "?")
                  .orElse("Name a class that the cluster has, or install one.")));
    }
    String provisioner = Json.text(chosen.get().json().path("provisioner"));
    return hasProvisioner(provisioner, cluster)
        ? Optional.empty()
        : Optional.of(
            Finding.error(
                "provisioner-missing",
                component,
                "%s needs a volume of the StorageClass %s, but %s."
                    .formatted(
                        user,
                        chosen.get().name(),
                        provisioner.equals(MANUAL)
                            ? "that has no provisioner and no volumes"
                            : "nothing shows that its provisioner "
                                + provisioner
                                + " is installed"),
                "Install the provisioner or make the volumes, or name another class."));
  }

  /** Only a CSI driver registers itself, so any other is taken on trust. */
  private static boolean hasProvisioner(String name, Cluster cluster) {
    if (name.equals(MANUAL)) {
      return false;
    }
    return !name.contains("csi")
        || !cluster.lacks(Ref.of(Kinds.CSI_DRIVER, name))
        || cluster.all(Kinds.CSI_NODE).stream()
            .flatMap(node -> Json.items(node.spec().path("drivers")))
            .anyMatch(driver -> Json.text(driver.path("name")).equals(name));
  }
}
