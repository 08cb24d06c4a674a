package dev.slipway.aws.check;

import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.cluster.check.Syntax;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Words;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Names and tags. Those of roles, balancers and queues are cut to fit, so they need no rule. */
final class NameRules {
  private static final String NAME = "metadata.name";
  private static final String FORM =
      "Use lower-case letters, digits, '-' and '.', with a letter or digit at each end.";
  private static final int LONGEST_KEY = 128;
  private static final int LONGEST_VALUE = 256;
  private static final int MOST_TAGS = 50;

  /** The name is part of tags' keys, of which the autoscaler's has the longest start. */
  private static final int LONGEST_NAME = LONGEST_KEY - "k8s.io/cluster-autoscaler/".length();

  private static final Pattern TAG_TEXT = Pattern.compile("[\\p{L}\\p{Z}\\p{N}_.:/=+@-]*");

  private final Review review;
  private final AwsCluster cluster;

  NameRules(Review review) {
    this.review = review;
    cluster = review.cluster();
  }

  void check() {
    clusterName();
    cluster.tags().forEach((key, value) -> tag(key, value, true).ifPresent(review::add));
    Set<String> seen = new HashSet<>();
    for (InstanceGroup group : cluster.groups()) {
      if (!Syntax.isDnsName(group.name()) || !Syntax.isLabelValue(group.name())) {
        review.error(
            group,
            NAME,
            "group-name-invalid",
            "'%s' cannot be a group's name.".formatted(Words.shown(group.name())),
            FORM + " It may have 63 of them.");
      } else if (!seen.add(group.name())) {
        review.error(
            group,
            NAME,
            "group-duplicate",
            "Two groups are named " + group.name() + ".",
            "Give each a name of its own.");
      }
      tags(group);
    }
  }

  private void clusterName() {
    String name = cluster.name();
    if (!Syntax.isDnsName(name)) {
      review.error(
          NAME,
          "cluster-name-invalid",
          "'%s' cannot be a cluster's name.".formatted(Words.shown(name)),
          FORM);
    } else if (name.length() > LONGEST_NAME) {
      review.error(
          NAME,
          "cluster-name-too-long",
          "The name has %d characters, and AWS's tags leave room for %d."
              .formatted(name.length(), LONGEST_NAME),
          "Shorten it.");
    } else if (!name.contains(".") && cluster.api().dns() != Api.Dns.NONE) {
      review.error(
          NAME,
          "cluster-name-invalid",
          "The name has no domain, so no hosted zone can hold the API's record.",
          "Name it like " + name + ".example.com, or set topology.dns.type to None.");
    }
  }

  private void tags(InstanceGroup group) {
    group
        .tags()
        .forEach(
            (key, value) ->
                tag(key, value, false).ifPresent(finding -> review.add(group, finding)));
    Map<String, String> all = cluster.names().tags(cluster, group);
    if (all.size() > MOST_TAGS - Mark.MORE_TAGS) {
      review.error(
          group,
          "cloudLabels",
          "too-many-tags",
          "The instances of %s would have %d tags, and %d fit."
              .formatted(group.name(), all.size(), MOST_TAGS - Mark.MORE_TAGS),
          "Remove some cloudLabels. With the autoscaler, each node label and taint is a tag too.");
    }
    all.keySet().stream()
        .filter(
            key ->
                key.contains("/node-template/")
                    && key.length() > LONGEST_KEY
                    && !group.tags().containsKey(key))
        .forEach(
            key ->
                review.error(
                    group,
                    "nodeLabels",
                    "tag-invalid",
                    "The autoscaler's tag %s is longer than AWS's %d characters."
                        .formatted(key, LONGEST_KEY),
                    "Shorten the label's or taint's key."));
  }

  /**
   * @param everywhere whether it also goes to IAM and the balancers, which take fewer characters
   *     than EC2
   */
  private Optional<Finding> tag(String key, String value, boolean everywhere) {
    String path = "cloudLabels." + Words.shown(key);
    if (key.toLowerCase(Locale.ROOT).startsWith("aws:")
        || key.startsWith("kubernetes.io/cluster/")
        || cluster.names().tags("", Map.of()).containsKey(key)) {
      return Optional.of(
          Finding.error(
              "tag-reserved",
              path,
              "AWS or Slipway sets this tag itself.",
              "Remove it, or give it another key."));
    }
    if (key.isEmpty() || key.length() > LONGEST_KEY || value.length() > LONGEST_VALUE) {
      return Optional.of(
          Finding.error(
              "tag-invalid",
              path,
              "AWS allows a tag's key from 1 to %d characters, and its value %d."
                  .formatted(LONGEST_KEY, LONGEST_VALUE),
              "Shorten it."));
    }
    if (everywhere && !TAG_TEXT.matcher(key + value).matches()) {
      return Optional.of(
          Finding.error(
              "tag-invalid",
              path,
              "IAM refuses a tag with characters other than letters, digits, spaces and _ . : / = + - @.",
              "Leave the others out, or move the tag to the InstanceGroups."));
    }
    return Optional.empty();
  }
}
