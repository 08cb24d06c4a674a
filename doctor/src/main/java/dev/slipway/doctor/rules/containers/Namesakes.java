package dev.slipway.doctor.rules.containers;

import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what may have been meant by a ConfigMap or Secret that does not exist. */
final class Namesakes {
  private final Cluster cluster;
  private final Map<String, List<Ref>> byName = new HashMap<>();
  private final Map<Ref, List<String>> namesIn = new HashMap<>();
  private final Map<Ref, Optional<String>> nearest = new HashMap<>();

  private Namesakes(Cluster cluster) {
    this.cluster = cluster;
    Stream.of(Kinds.CONFIG_MAP, Kinds.SECRET)
        .flatMap(kind -> cluster.all(kind).stream())
        .forEach(it -> byName.computeIfAbsent(it.name(), _ -> new ArrayList<>()).add(Ref.of(it)));
  }

  static Namesakes of(Cluster cluster) {
    return cluster.derived(Namesakes.class, Namesakes::new);
  }

  /** Also one that differs by a release's prefix or a generator's suffix. */
  Optional<String> nearest(Ref missing) {
    return nearest.computeIfAbsent(missing, this::findNearest);
  }

  private Optional<String> findNearest(Ref missing) {
    Resource kind = missing.is(Kinds.SECRET) ? Kinds.SECRET : Kinds.CONFIG_MAP;
    List<String> names =
        namesIn.computeIfAbsent(
            Ref.of(kind, missing.namespace(), ""),
            _ -> cluster.in(kind, missing.namespace()).stream().map(KubeObject::name).toList());
    return Spelling.nearest(missing.name(), names)
        .or(
            () ->
                names.stream()
                    .filter(
                        name ->
                            name.endsWith("-" + missing.name())
                                || missing.name().endsWith("-" + name)
                                || missing.name().startsWith(name + "-")
                                || name.startsWith(missing.name() + "-"))
                    .findFirst());
  }

  /** A sentence with a space before it, or "". */
  String hint(Ref missing) {
    List<Ref> same = byName.getOrDefault(missing.name(), List.of());
    List<String> elsewhere =
        same.stream().filter(it -> it.kind().equals(missing.kind())).map(Ref::namespace).toList();
    String near =
        nearest(missing).map(name -> " The nearest name there is " + name + ".").orElse("");
    return same.stream()
        .filter(other -> other.namespace().equals(missing.namespace()))
        .findFirst()
        .map(other -> " The object of that name is a " + other.kind() + ".")
        .orElse(
            elsewhere.isEmpty()
                ? near
                : " It exists in namespace %s, but a pod can use only those of its own namespace.%s"
                    .formatted(Prose.list(elsewhere), near));
  }

  /** The key that differs only in case and punctuation, or else is spelt most alike. */
  static Optional<String> nearestKey(String wanted, Collection<String> keys) {
    List<String> bare = keys.stream().map(Namesakes::bare).toList();
    return Spelling.nearest(bare(wanted), bare)
        .flatMap(found -> keys.stream().filter(key -> bare(key).equals(found)).findFirst());
  }

  private static String bare(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
  }
}
