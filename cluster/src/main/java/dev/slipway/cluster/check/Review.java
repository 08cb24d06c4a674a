package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A spec, and what the rules have found in it. Paths are those of {@link Origins}. */
final class Review {
  private final ClusterSpec spec;
  private final List<Finding> findings = new ArrayList<>();

  Review(ClusterSpec spec) {
    this.spec = spec;
  }

  ClusterSpec spec() {
    return spec;
  }

  void error(String path, String code, String message, String fix) {
    add(path, Finding.error(code, path, message, fix));
  }

  /** An error that the user may know better than. */
  void judgement(String path, String code, String message, String fix) {
    add(path, Finding.error(code, path, message, fix).asJudgement());
  }

  void warning(String path, String code, String message, String fix) {
    add(path, Finding.warning(code, path, message, fix));
  }

  /** Visits the items of the list at a path, each with its own path. */
  static <T> void each(String path, List<T> items, BiConsumer<String, T> visit) {
    for (int index = 0; index < items.size(); index++) {
      visit.accept(path + "[" + index + "]", items.get(index));
    }
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }

  private void add(String path, Finding finding) {
    findings.add(spec.origins().place(finding, path));
  }
}
