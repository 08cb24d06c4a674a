package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Assignment;
import dev.slipway.aws.kept.Manifest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that change single fields of a manifest. */
final class Changes {
  @Option(
      names = {"--set", "--override"},
      paramLabel = "PATH=VALUE",
      description = "Set a field, or add to a list.")
  List<String> set = new ArrayList<>();

  @Option(
      names = "--unset",
      split = ",",
      paramLabel = "PATH",
      description = "Remove a field. This comes before --set.")
  List<String> unset = new ArrayList<>();

  boolean isEmpty() {
    return set.isEmpty() && unset.isEmpty();
  }

  Manifest applyTo(Manifest manifest) {
    Manifest changed = manifest;
    for (String path : unset) {
      changed = Assignment.unset(changed, path);
    }
    for (String several : set) {
      for (String assignment : several.split(",(?=(cluster\\.)?spec\\.[^=,]+=)", -1)) {
        changed = Assignment.set(changed, assignment);
      }
    }
    return changed;
  }
}
