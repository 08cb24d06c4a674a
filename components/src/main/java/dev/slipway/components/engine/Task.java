package dev.slipway.components.engine;

import dev.slipway.kube.object.KubeObject;
import java.util.List;

/**
 * One line of a plan.
 *
 * @param needs the ids of the tasks that must succeed first
 * @param details the objects that it changes, without secrets
 */
record Task(
    String id,
    String component,
    String description,
    List<String> needs,
    List<String> details,
    Work work) {
  sealed interface Work {
    /** All that it makes, watches or deletes. */
    default List<KubeObject> objects() {
      return switch (this) {
        case Install install -> install.draft().rendered().all();
        case Restore restore -> restore.draft().rendered().all();
        case Verify verify -> verify.draft().rendered().objects();
        case Remove remove -> remove.release().objects();
        case Purge purge -> purge.leftovers();
        case Pass _ -> List.of();
      };
    }

    /** Runs Helm. */
    record Install(Draft draft, boolean takeOver) implements Work {}

    /** Makes objects again just as the release had them, so that no password in them changes. */
    record Restore(Draft draft, List<KubeObject> missing, List<KubeObject> crds) implements Work {}

    /** Waits for health, and rolls back a revision that does not reach it. */
    record Verify(Draft draft) implements Work {}

    record Remove(Installed release) implements Work {}

    /** Deletes what a removal has kept. */
    record Purge(List<KubeObject> leftovers) implements Work {}

    /** Only keeps the order of others. */
    record Pass() implements Work {}
  }

  boolean isChange() {
    return !(work instanceof Work.Verify || work instanceof Work.Pass);
  }
}
