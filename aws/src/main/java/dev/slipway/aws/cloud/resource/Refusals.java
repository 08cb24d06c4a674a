package dev.slipway.aws.cloud.resource;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.List;
import java.util.Optional;

/** What stops a plan or a task, in words. */
final class Refusals {
  private Refusals() {}

  static Optional<Finding> ofFixed(Found<?> found, List<Difference> differences) {
    List<String> fixed =
        differences.stream().filter(found.kind()::refuses).map(Difference::toString).toList();
    return fixed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.error(
                "aws-cannot-change",
                found.key().toString(),
                "AWS cannot make this change to the %s: %s."
                    .formatted(withId(found), String.join("; ", fixed)),
                "Put the earlier value back, or build a new cluster and move the workloads."));
  }

  static Finding ofTaken(Found<?> found) {
    return Finding.error(
        "aws-name-taken",
        found.key().toString(),
        "The %s exists, and Slipway did not make it for this cluster in this region."
            .formatted(found.key()),
        "Remove it if nothing uses it, or give the cluster another name.");
  }

  static Finding ofPrecious(Found<?> found) {
    return Finding.error(
        "aws-etcd-member-dropped",
        found.key().toString(),
        "The file has no member for the %s, which only deleting the cluster removes."
            .formatted(withId(found)),
        "Put the member back. To drop it for good, remove it from etcd, then delete its auto"
            + " scaling group and this volume yourself.");
  }

  static Optional<Finding> ofAdditions(Found<?> found, List<Difference> additions) {
    List<String> added =
        additions.stream().map(it -> it.toString().substring("+ ".length())).toList();
    return added.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                    "aws-added-by-others",
                    found.key().toString(),
                    "The %s has %s that Slipway did not make, and leaves in place."
                        .formatted(withId(found), Prose.count(added.size(), "addition")),
                    "Remove what should not be there.")
                .withEvidence(added));
  }

  static Finding ofUnshown(Found<?> found) {
    return Finding.error(
        "aws-plan-outdated",
        found.key().toString(),
        "The %s would lose something that the plan did not show.".formatted(withId(found)),
        "Run the same command again, and read the new plan.");
  }

  static Finding ofBlocked(Found<?> found, List<String> blockers) {
    return Finding.error(
            "aws-delete-blocked",
            found.key().toString(),
            "The %s cannot be deleted, because of %s."
                .formatted(withId(found), Prose.list(blockers)),
            "Remove or move what is named, then run the same command again.")
        .withEvidence(blockers.size() > 1 ? blockers : List.of());
  }

  static void throwIfFailed(Account account, Key key, String id) {
    Optional<String> failure = key.kind().failure(account, id);
    if (failure.isPresent()) {
      throw new Failure(
          Finding.error(
              "aws-refused",
              key.toString(),
              "AWS gave up making the %s: %s.".formatted(key, Prose.quote(failure.get())),
              "Mend that, then run the same command again."));
    }
  }

  private static String withId(Found<?> found) {
    return found.key() + (found.id().contains(found.name()) ? "" : " (" + found.id() + ")");
  }
}
