package dev.slipway.fleet.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where the kubeconfigs of Karmada's components on a cluster point. Only the hosts are kept. */
record HostFacts(List<Pointer> pointers) {
  static final String EXHIBIT = "karmada-components";

  private static final Pattern SERVER =
      Pattern.compile(
          "\\bserver\"?: {0,4}[\"']?https?://([\\w.-]{1,253})(?::\\d{1,5})?(?=[/\\s\"',}]|$)");

  record Pointer(Ref component, Ref secret, String host) {}

  static boolean isComponent(KubeObject deployment) {
    return deployment
        .name()
        .matches(
            "(.*-)?karmada-(agent|apiserver|controller-manager|scheduler|descheduler|webhook|aggregated-apiserver|search|metrics-adapter)");
  }

  static Evidence addTo(Evidence evidence, KubeClient client) {
    List<Pointer> pointers =
        evidence.listings().stream()
            .filter(listing -> listing.kind().equals(Kinds.DEPLOYMENT.kind().name()))
            .flatMap(listing -> listing.items().stream().map(KubeObject::new))
            .filter(HostFacts::isComponent)
            .flatMap(component -> pointers(client, component))
            .distinct()
            .toList();
    return pointers.isEmpty() ? evidence : evidence.withExhibit(EXHIBIT, new HostFacts(pointers));
  }

  private static Stream<Pointer> pointers(KubeClient client, KubeObject component) {
    return Json.items(component.spec().at("/template/spec/volumes"))
        .map(
            volume ->
                Ref.of(
                    Kinds.SECRET,
                    component.namespace(),
                    Json.text(volume.at("/secret/secretName"))))
        .filter(secret -> !secret.name().isEmpty())
        .flatMap(
            secret ->
                hosts(client, secret).map(host -> new Pointer(Ref.of(component), secret, host)));
  }

  private static Stream<String> hosts(KubeClient client, Ref secret) {
    try {
      return client.get(Kinds.SECRET, new Key(secret.namespace(), secret.name())).stream()
          .flatMap(found -> Json.stringMap(found.json().path("data")).values().stream())
          .map(value -> new String(Base64.getDecoder().decode(value), UTF_8))
          .flatMap(text -> SERVER.matcher(text).results().map(found -> found.group(1)));
    } catch (ApiException _) {
      // The collector reports that Secrets cannot be read.
      return Stream.empty();
    }
  }
}
