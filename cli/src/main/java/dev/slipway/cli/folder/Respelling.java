package dev.slipway.cli.folder;

import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Completes the fixes of the single commands, whose options a Fleet spells in another way. */
final class Respelling {
  private static final List<Map.Entry<Pattern, String>> ADDITIONS =
      List.of(
          Map.entry(
              Pattern.compile("--name\\b"),
              "In a Fleet, that name is the member's `cluster`, beside its `file`."),
          Map.entry(
              Pattern.compile("--remove\\b"), "With a Fleet, write the host as CLUSTER/HOST."),
          Map.entry(
              Pattern.compile(
                  "--(address|expose|node-port|node-selector|replicas|registry|kubernetes-version|image-pull-secret|service-annotation|storage-\\w+|etcd-\\w+)\\b"),
              "In a Fleet, the options of `fleet init` are fields of spec.hub."));

  private Respelling() {}

  static Finding of(Finding finding) {
    return finding.withFix(
        ADDITIONS.stream()
            .filter(
                it ->
                    it.getKey().matcher(finding.fix()).find()
                        && !finding.fix().contains(it.getValue()))
            .map(Map.Entry::getValue)
            .reduce(finding.fix(), (fix, more) -> fix + " " + more));
  }
}
