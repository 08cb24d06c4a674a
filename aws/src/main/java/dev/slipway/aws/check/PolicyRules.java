package dev.slipway.aws.check;

import dev.slipway.aws.cloud.design.Design;
import dev.slipway.aws.cloud.kinds.Policies;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The user's IAM policies, and what roles for service accounts need. */
final class PolicyRules {
  private static final String INVALID = "policy-invalid";
  private static final String ACCOUNTS = "iam.serviceAccountExternalPermissions";
  private static final List<String> KEYS =
      List.of("Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Condition");

  /** Of all inline policies of a role together, without white space. */
  private static final int MOST_CHARACTERS = 10_240;

  private static final int MOST_MANAGED = 20;
  private static final int LONGEST_BUCKET = 63;

  private final Review review;
  private final AwsCluster cluster;

  PolicyRules(Review review) {
    this.review = review;
    cluster = review.cluster();
  }

  void check() {
    Iam iam = cluster.iam();
    iam.additionalPolicies()
        .forEach((role, text) -> statements(path("additionalPolicies", role), text, room(role)));
    iam.externalPolicies().forEach((role, arns) -> managed(path("externalPolicies", role), arns));
    Stream.concat(
            iam.additionalPolicies().keySet().stream(), iam.externalPolicies().keySet().stream())
        .distinct()
        .forEach(this::ownProfiles);
    Set<List<String>> seen = new HashSet<>();
    for (int i = 0; i < iam.serviceAccounts().size(); i++) {
      Iam.ServiceAccount account = iam.serviceAccounts().get(i);
      String path = ACCOUNTS + "[" + i + "]";
      statements(path + ".aws.inlinePolicy", account.inlinePolicy(), MOST_CHARACTERS);
      managed(path + ".aws.policyARNs", account.policyArns());
      if (!seen.add(List.of(account.namespace(), account.name()))) {
        review.error(
            path,
            "service-account-duplicate",
            "This service account is listed twice.",
            "Merge the two.");
      }
    }
    Irsa irsa = cluster.irsa();
    if ((irsa == null || !irsa.createsProvider())
        && (iam.addonsUseIrsa() || !iam.serviceAccounts().isEmpty())) {
      review.error(
          iam.addonsUseIrsa() ? "iam.useServiceAccountExternalPermissions" : ACCOUNTS,
          "irsa-missing",
          "Service accounts can have roles only if IAM trusts the cluster's tokens.",
          "Set serviceAccountIssuerDiscovery's discoveryStore to a bucket, and its enableAWSOIDCProvider to true.");
    }
    if (irsa != null && (cluster.store() + "/").startsWith("s3://" + irsa.bucket() + "/")) {
      review.add(
          Finding.error(
                  "discovery-in-store",
                  "serviceAccountIssuerDiscovery.discoveryStore",
                  "This bucket must allow public objects, and it also holds the cluster's keys.",
                  "Use a bucket of its own.")
              .asJudgement());
    }
  }

  private String path(String map, GroupRole role) {
    return map + "." + (cluster.origins().isSet(map + "." + role.word()) ? role.word() : "master");
  }

  private void ownProfiles(GroupRole role) {
    cluster.groupsIn(role).stream()
        .filter(group -> !group.machine().instanceProfile().isEmpty())
        .forEach(
            group ->
                review.add(
                    group,
                    Finding.warning(
                        "policies-not-attached",
                        "iam.profile",
                        "The group has a profile of your own, so the Cluster's policies for its role do not reach it.",
                        "Attach them to that profile's role.")));
  }

  private void managed(String path, List<String> arns) {
    if (arns.size() > MOST_MANAGED) {
      review.error(
          path,
          "policy-too-large",
          "A role can have at most %d managed policies, and these are %d."
              .formatted(MOST_MANAGED, arns.size()),
          "Merge some.");
    }
  }

  /** What our own policy leaves of a role's room, whichever bucket is the store. */
  private int room(GroupRole role) {
    return MOST_CHARACTERS
        - Design.ownPolicyLength(
            cluster, role, new StoreUrl.Bucket("b".repeat(LONGEST_BUCKET), ""));
  }

  private void statements(String path, String text, int room) {
    if (text.isEmpty()) {
      return;
    }
    String fix =
        "Write a JSON list like [{\"Effect\": \"Allow\", \"Action\": [\"s3:GetObject\"], \"Resource\": [\"*\"]}].";
    JsonNode list;
    try {
      list = Json.parse(text);
    } catch (JacksonException e) {
      review.error(
          path,
          INVALID,
          "The policy is not JSON"
              + (e.getLocation() == null
                  ? "."
                  : ": see its line " + e.getLocation().getLineNr() + "."),
          fix);
      return;
    }
    if (!list.isArray()) {
      review.error(path, INVALID, "The policy is not a list of statements.", fix);
      return;
    }
    for (int i = 0; i < list.size(); i++) {
      String which = "Statement " + (i + 1) + " ";
      fault(list.get(i)).ifPresent(fault -> review.error(path, INVALID, which + fault, fix));
    }
    int size = Policies.document(Policies.statements(text)).length();
    if (size > room) {
      review.error(
          path,
          "policy-too-large",
          "The policy has %d characters, and its role has room for %d.".formatted(size, room),
          "Make it a managed policy, and name that by its ARN.");
    }
  }

  private static Optional<String> fault(JsonNode statement) {
    Optional<String> stray =
        statement.propertyNames().stream().filter(key -> !KEYS.contains(key)).findFirst();
    if (stray.isPresent()) {
      return stray.map(
          key ->
              "has the key '%s', which a role's policy cannot have. %s"
                  .formatted(Words.shown(key), Words.didYouMean(key, KEYS))
                  .strip());
    }
    if (!Json.text(statement.path("Effect")).matches("Allow|Deny")) {
      return Optional.of("needs an Effect of Allow or Deny.");
    }
    return Stream.of("Action", "Resource")
        .filter(key -> statement.has(key) == statement.has("Not" + key))
        .findFirst()
        .map(key -> "needs either %s or Not%s.".formatted(key, key));
  }
}
