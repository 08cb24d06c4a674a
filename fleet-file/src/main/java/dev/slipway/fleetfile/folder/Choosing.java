package dev.slipway.fleetfile.folder;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the cluster that each member, and the hub's host, means. */
record Choosing(FleetSpec fleet, List<ClusterFile> clusters, Consumer<Finding> findings) {
  /** Those of the folder, each under the name that it is built with. */
  Map<Source, ClusterFile> choose() {
    Map<Source, ClusterFile> chosen = new LinkedHashMap<>();
    Map<Object, Source> taken = new HashMap<>();
    boolean allFound = true;
    for (Source source : fleet.sources()) {
      switch (source) {
        case Source.InFolder wish -> {
          Optional<ClusterFile> found = find(wish);
          allFound &= found.isPresent();
          found
              .filter(it -> isFirst(taken, it.position(), source))
              .map(it -> it.named(nameFor(wish, it)))
              .filter(it -> hasOwnName(it, source, chosen))
              .ifPresent(it -> chosen.put(source, it));
        }
        case Source.Existing existing -> {
          var _ =
              isFirst(
                  taken,
                  List.of(existing.kubeconfig().map(Places::of), existing.context()),
                  source);
        }
        case Source.Simulated _ -> {}
      }
    }
    if (allFound) {
      clusters.stream()
          .filter(it -> !taken.containsKey(it.position()))
          .map(Choosing::unnamed)
          .forEach(findings);
    }
    return chosen;
  }

  private Optional<ClusterFile> find(Source.InFolder wish) {
    Path file = wish.file().orElse(null);
    if (file == null) {
      return byName(wish, wish.cluster(), clusters, "The folder");
    }
    if (!Files.isRegularFile(file)) {
      findings.accept(Places.missing(file, wish.position()));
      return Optional.empty();
    }
    List<ClusterFile> inFile =
        clusters.stream().filter(it -> Places.of(it.position()).equals(Places.of(file))).toList();
    if (inFile.isEmpty()) {
      refuse(
          wish,
          "cluster-unknown",
          file + " describes no cluster.",
          "Name the file of a KubeKey or kOps cluster. For a cluster that exists, write `kubeconfig` in place of `file`.");
      return Optional.empty();
    }
    // A kOps cluster's name is in its DNS and its resources, so it cannot take another.
    return inFile.size() == 1 && (wish.cluster().isEmpty() || inFile.getFirst().onAws().isEmpty())
        ? Optional.of(inFile.getFirst())
        : byName(
            wish,
            wish.cluster().isEmpty() ? wish.spareName() : wish.cluster(),
            inFile,
            file.toString());
  }

  private Optional<ClusterFile> byName(
      Source.InFolder wish, String name, List<ClusterFile> among, String where) {
    List<ClusterFile> found = among.stream().filter(it -> it.name().equals(name)).toList();
    if (found.size() > 1) {
      refuse(
          wish,
          "cluster-unclear",
          "%s has %d clusters called '%s'.".formatted(where, found.size(), Words.shown(name)),
          "Keep each in a file of its own, and name that with `file`.");
    } else if (found.isEmpty() && !name.isEmpty()) {
      List<String> names = among.stream().map(ClusterFile::name).distinct().toList();
      refuse(
          wish,
          "cluster-unknown",
          "%s has no cluster called '%s'. It has %s."
              .formatted(where, Words.shown(name), names.isEmpty() ? "none" : Words.some(names)),
          Words.didYouMean(name, names)
              + "Name its file with `file`, its metadata.name with `cluster`, or a cluster that exists with `kubeconfig`.");
    }
    return found.stream().filter(_ -> found.size() == 1).findFirst();
  }

  private static String nameFor(Source.InFolder wish, ClusterFile cluster) {
    if (!wish.cluster().isEmpty()) {
      return wish.cluster();
    }
    return cluster.name().equals(ClusterFile.SAMPLE) && cluster.onAws().isEmpty()
        ? wish.spareName()
        : cluster.name();
  }

  private boolean isFirst(Map<Object, Source> taken, Object cluster, Source source) {
    Source earlier = taken.putIfAbsent(cluster, source);
    if (earlier != null) {
      refuse(
          source,
          "cluster-named-twice",
          "Line %d names the same cluster.".formatted(earlier.position().line()),
          "Name each cluster once. For a hub that runs in a member, write `hub: {member: NAME}`.");
    }
    return earlier == null;
  }

  private boolean hasOwnName(ClusterFile cluster, Source source, Map<Source, ClusterFile> chosen) {
    Optional<ClusterFile> namesake =
        chosen.values().stream().filter(it -> it.name().equals(cluster.name())).findFirst();
    namesake.ifPresent(
        it ->
            refuse(
                source,
                "duplicate-cluster",
                "This cluster and the one at %s would both be called '%s'."
                    .formatted(it.position(), Words.shown(it.name())),
                "Give one of them another name with `cluster`, beside its `file`."));
    return namesake.isEmpty();
  }

  private void refuse(Source source, String code, String message, String fix) {
    findings.accept(
        Finding.error(
                code,
                fleet.memberAt(source).map(it -> Words.shown(it.name())).orElse("hub.host"),
                message,
                fix)
            .at(source.position()));
  }

  private static Finding unnamed(ClusterFile cluster) {
    return Finding.warning(
            "cluster-not-in-fleet",
            Words.shown(cluster.name()),
            "The Fleet does not name this cluster, so it is neither built, changed nor deleted.",
            "Add it to spec.members, or move its file out of the folder.")
        .at(cluster.position());
  }
}
