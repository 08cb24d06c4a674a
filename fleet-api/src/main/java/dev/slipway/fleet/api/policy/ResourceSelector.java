package dev.slipway.fleet.api.policy;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import org.jspecify.annotations.Nullable;

/** Chooses templates. A name overrides the label selector. */
public record ResourceSelector(
    @Doc("The template's group and version, such as apps/v1.") @Required @Holds(Syntax.API_VERSION)
        String apiVersion,
    @Doc("The template's kind.") @Required String kind,
    @Doc("The template's namespace. A namespaced policy reaches only its own.") String namespace,
    @Doc("The template's name. It overrides labelSelector.") String name,
    @Doc("Chooses templates by their labels.") @Nullable LabelSelector labelSelector) {
  /** How closely a selector names a template, from worst to best. */
  public enum Match {
    NONE,
    KIND,
    LABELS,
    NAME
  }

  public Kind selectedKind() {
    return new Kind(apiVersion, kind);
  }

  /** Compares group and kind: a template is the same object in every version that serves it. */
  public Match match(KubeObject template) {
    Kind actual = template.kind();
    if (!kind.equals(actual.name())
        || !selectedKind().group().equals(actual.group())
        || !(namespace.isEmpty() || namespace.equals(template.namespace()))) {
      return Match.NONE;
    }
    if (!name.isEmpty()) {
      return name.equals(template.name()) ? Match.NAME : Match.NONE;
    }
    if (labelSelector == null) {
      return Match.KIND;
    }
    return labelSelector.matches(template.labels()) ? Match.LABELS : Match.NONE;
  }
}
