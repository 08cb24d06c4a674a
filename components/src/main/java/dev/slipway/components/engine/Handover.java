package dev.slipway.components.engine;

import dev.slipway.core.finding.Finding;
import java.util.Set;
import java.util.TreeSet;

/** Keeps Slipway's hands off the components of a KubeSphere that still runs. Pure. */
final class Handover {
  private Handover() {}

  /** A component is Slipway's once the user has named it, or it has a release from then. */
  static Set<String> leftAlone(Facts facts, Choices choices) {
    Set<String> theirs = new TreeSet<>();
    if (facts.kubeSphere()) {
      facts.stack().components().stream()
          .filter(it -> !it.units().isEmpty())
          .forEach(component -> theirs.add(component.name()));
      theirs.removeAll(choices.takeOver());
      facts.own().forEach(release -> theirs.remove(release.component()));
    }
    return facts.stack().withDependents(theirs);
  }

  static Finding notice(Set<String> leftAlone) {
    return Finding.warning(
        "kubesphere-running",
        "KubeSphere",
        "KubeSphere runs in this cluster, so these are left to it: "
            + String.join(", ", leftAlone)
            + ".",
        "To hand one over, switch it off in KubeSphere, remove what KubeSphere installed for it, and apply with --take-over NAME. All are Slipway's once ks-installer, ks-apiserver and ks-controller-manager are gone.");
  }
}
