package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.ImageName;
import dev.slipway.kube.object.KubeObject;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;

/** Why a registry turns a pod's pull away. */
final class PullSecrets {
  private static final Set<String> TYPES =
      Set.of("kubernetes.io/dockerconfigjson", "kubernetes.io/dockercfg");

  private PullSecrets() {}

  static Cause refusal(Suspect suspect, ImageName image) {
    String namespace = suspect.pod().namespace();
    List<Ref> named =
        Json.items(suspect.pod().spec().path("imagePullSecrets"))
            .map(entry -> Ref.of(Kinds.SECRET, namespace, Json.text(entry.path("name"))))
            .toList();
    List<String> flaws =
        named.stream().flatMap(secret -> flaw(suspect.cluster(), secret, image).stream()).toList();
    String why;
    if (named.isEmpty()) {
      why = withoutSecrets(suspect);
    } else if (flaws.isEmpty()) {
      why =
          "The credentials in %s (imagePullSecrets) are wrong, expired, or not for this repository."
              .formatted(Prose.list(named));
    } else {
      why = "In its imagePullSecrets, " + String.join(" ", flaws);
    }
    return suspect.cause(
        flaws.isEmpty() ? "image-access-denied" : "pull-secret-unusable",
        "is denied access to image %s. %s".formatted(suspect.container().image(), why),
        ("Name a working Secret in imagePullSecrets. To make one: `kubectl -n %s create secret"
                + " docker-registry NAME --docker-server=%s --docker-username=USER"
                + " --docker-password=PASSWORD`.")
            .formatted(Prose.shell(namespace), Prose.shell(image.registry())));
  }

  private static String withoutSecrets(Suspect suspect) {
    List<String> unused =
        suspect.cluster().in(Kinds.SECRET, suspect.pod().namespace()).stream()
            .filter(secret -> TYPES.contains(type(secret)))
            .map(KubeObject::name)
            .toList();
    return "Its pods have no imagePullSecrets"
        + (unused.isEmpty() ? "" : ", although the namespace has Secret " + Prose.list(unused))
        + ": either the repository is private, or it does not exist.";
  }

  private static Optional<String> flaw(Cluster cluster, Ref ref, ImageName image) {
    if (cluster.lacks(ref)) {
      return Optional.of(ref + " does not exist." + Namesakes.of(cluster).hint(ref));
    }
    return cluster
        .get(ref)
        .flatMap(
            secret ->
                TYPES.contains(type(secret))
                    ? otherRegistries(secret, image.registry())
                    : Optional.of(
                        "is of type %s, not kubernetes.io/dockerconfigjson, so it is ignored."
                            .formatted(type(secret))))
        .map(flaw -> ref + " " + flaw);
  }

  /** Empty also where the evidence does not say which registries a Secret is for. */
  private static Optional<String> otherRegistries(KubeObject secret, String registry) {
    List<String> hosts;
    try {
      byte[] config =
          Base64.getDecoder().decode(Json.text(secret.json().at("/data/.dockerconfigjson")));
      hosts =
          Json.parse(config).path("auths").propertyNames().stream()
              .map(server -> server.replaceFirst("^\\w+://", "").replaceFirst("/.*", ""))
              .toList();
    } catch (IllegalArgumentException | JacksonException _) {
      return Optional.empty();
    }
    boolean fits =
        hosts.stream()
            .anyMatch(
                host ->
                    host.equals(registry)
                        || host.contains("*")
                        || (registry.equals(ImageName.DOCKER_HUB)
                            && host.endsWith("." + registry)));
    return fits || hosts.isEmpty()
        ? Optional.empty()
        : Optional.of("has a login for %s, but not for %s.".formatted(Prose.list(hosts), registry));
  }

  private static String type(KubeObject secret) {
    return Json.text(secret.json().path("type"));
  }
}
