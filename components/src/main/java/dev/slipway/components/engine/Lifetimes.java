package dev.slipway.components.engine;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.regex.Pattern;

/** Which objects outlive their release, and which are not meant to last. */
final class Lifetimes {
  private static final List<Resource> KEPT =
      List.of(Kinds.CLAIM, Kinds.VOLUME, Kinds.CRD, Kinds.NAMESPACE);

  private Lifetimes() {}

  /** Whether deleting it would take data with it. */
  static boolean isKept(KubeObject object) {
    return KEPT.stream().anyMatch(Ref.of(object)::is);
  }

  /** A Job or pod that is gone has most likely done its work. */
  static boolean isFleeting(KubeObject object) {
    return Ref.of(object).is(Kinds.JOB) || Ref.of(object).is(Kinds.POD);
  }

  /** Some charts make a Secret by a hook, so that an upgrade does not make its content anew. */
  static boolean isLastingHook(KubeObject hook) {
    return (Ref.of(hook).is(Kinds.SECRET) || Ref.of(hook).is(Kinds.CONFIG_MAP))
        && hook.annotation("helm.sh/hook").contains("-install")
        && !hook.annotation("helm.sh/hook-delete-policy").contains("hook-succeeded");
  }

  /** Whether the claim is one of the objects, or was made for a StatefulSet among them. */
  static boolean isClaimOf(List<KubeObject> objects, KubeObject claim) {
    return objects.stream()
        .filter(object -> object.namespace().equals(claim.namespace()))
        .anyMatch(
            object ->
                Ref.of(object).equals(Ref.of(claim))
                    || Json.items(object.spec().path("volumeClaimTemplates"))
                        .map(
                            template ->
                                Json.text(template.at("/metadata/name"))
                                    + "-"
                                    + object.name()
                                    + "-")
                        .anyMatch(prefix -> claim.name().matches(Pattern.quote(prefix) + "\\d+")));
  }
}
