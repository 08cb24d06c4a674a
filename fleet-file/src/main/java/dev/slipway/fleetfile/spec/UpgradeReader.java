package dev.slipway.fleetfile.spec;

import dev.slipway.core.text.Spans;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleet.maintenance.UpgradeSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads {@code spec.upgrade}. */
final class UpgradeReader {
  private static final Duration LONGEST = Duration.ofDays(7);

  private UpgradeReader() {}

  static UpgradeSpec read(Field upgrade, List<MemberSpec> members) {
    List<UpgradeSpec.Selection> stages = new ArrayList<>();
    for (Field item : upgrade.get("stages").items()) {
      stages.add(stage(item, members, stages));
    }
    return new UpgradeSpec(List.copyOf(stages), timeout(upgrade.get("timeout")));
  }

  private static UpgradeSpec.Selection stage(
      Field item, List<MemberSpec> members, List<UpgradeSpec.Selection> earlier) {
    String name = Values.name(item.get("name"));
    if (!name.isEmpty() && earlier.stream().anyMatch(other -> other.name().equals(name))) {
      item.get("name")
          .error(
              "duplicate-stage",
              "An earlier stage has the same name.",
              "Give each stage a name of its own.");
    }
    List<String> named =
        item.get("members").items().stream()
            .map(entry -> member(entry, members, earlier))
            .distinct()
            .toList();
    Field labels = item.get("matchLabels");
    var stage = new UpgradeSpec.Selection(name, named, Values.labels(labels));
    if (named.isEmpty() && labels.isOff()) {
      item.error(
          "stage-empty",
          item.path() + " selects no member.",
          "Give it `members` or `matchLabels`.");
    } else if (!stage.matchLabels().isEmpty()
        && members.stream().noneMatch(member -> stage.matches(member.labels()))) {
      labels.warning(
          "stage-matches-nothing",
          "No member of spec.members has all these labels.",
          "Correct them, or remove them.");
    }
    return stage;
  }

  private static String member(
      Field entry, List<MemberSpec> members, List<UpgradeSpec.Selection> earlier) {
    String name = entry.text();
    Optional<MemberSpec> member =
        members.stream().filter(each -> each.name().equals(name)).findFirst();
    if (member.isEmpty()) {
      entry.error(
          "member-unknown",
          "The Fleet has no member '%s'.".formatted(Words.shown(name)),
          Words.didYouMean(name, members.stream().map(MemberSpec::name).toList())
              + "Name one of spec.members.");
    } else if (earlier.stream().anyMatch(other -> other.members().contains(name))) {
      entry.error(
          "member-in-two-stages",
          "An earlier stage names %s too.".formatted(name),
          "Keep it in one.");
    } else if (!(member.get().source() instanceof Source.InFolder)) {
      entry.warning(
          "member-not-upgraded",
          "Slipway does not build %s, so it never upgrades it.".formatted(name),
          "Take it out of the stage.");
    }
    return name;
  }

  private static Duration timeout(Field field) {
    Optional<Duration> given =
        Spans.parse(field.text())
            .filter(span -> span.toSeconds() > 0 && span.compareTo(LONGEST) <= 0);
    if (field.isSet() && given.isEmpty()) {
      field.error(
          "bad-value",
          field.path() + " must be a span of time from 1s to 168h.",
          "Write one such as 15m or 1h30m.");
    }
    return given.orElse(UpgradeSpec.USUAL.timeout());
  }
}
